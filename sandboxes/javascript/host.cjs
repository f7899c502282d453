// A jailed Node process that runs calls in isolates, one solution after another.
//
//   host (this file)     runs no untrusted code itself
//     solution isolate   is new for each solution, and gets a new context for each case
//
// Started as `host.cjs ISOLATED_VM ACORN`. For each line of input it prints "ready", a line for each case that it
// reaches, and "null". The deadline that counts is the supervisor's: see jail/resident.py.

const { readSync, writeSync } = require("node:fs");
const { Session } = require("./session.cjs");

const NEWLINE = 10;
const MAX_SENT_BYTES = 2 * 2 ** 20;

const libraries = { ivm: require(process.argv[2]), acorn: require(process.argv[3]) };
const buffer = Buffer.alloc(2 ** 18);

function receive() {
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== NEWLINE) {
    const size = readSync(0, buffer);
    if (size === 0) return undefined;
    chunks.push(Buffer.from(buffer.subarray(0, size)));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

function send(text) {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(1, bytes, sent);
  return bytes.length;
}

function lineOf({ cpuMs, ...outcome }) {
  const micros = Math.round(cpuMs * 1000);
  return `${JSON.stringify({ ...outcome, micros })}\n`;
}

async function answer(request) {
  const session = new Session(libraries, request);
  let [done, timeouts, sent] = [0, 0, 0];
  while (done < request.cases.length && timeouts < (request.maxTimeouts ?? Infinity) && sent < MAX_SENT_BYTES) {
    const outcomes = await session.runFrom(done);
    sent += send(outcomes.map(lineOf).join(""));
    done += outcomes.length;
    timeouts += outcomes.filter(({ status }) => status === "time_limit").length;
    if (outcomes.some(({ status }) => status === "memory_limit" || (request.stopOnFailure && status !== "ok"))) break;
  }
  session.close();
}

async function serve() {
  for (let request = receive(); request; request = receive()) {
    send("ready\n");
    await answer(request);
    send("null\n");
  }
}

serve();
