// A jailed Node process that runs one solution's calls or scripts in isolates.
//
//   host (this file)     keeps the deadline; runs no untrusted code itself
//     script isolate     holds the assertions and what they expect
//     solution isolate   gets a new context for each case
//
// Started as `host.cjs ISOLATED_VM ACORN`, with the request as its input. It prints "ready", a line for each case that
// it reaches, and "null". The supervisor kills it if it overruns a limit anyway, as a growing Map can make it.

const { readFileSync, writeSync } = require("node:fs");
const { cpuMs, Session } = require("./session.cjs");

const MAX_SENT_BYTES = 32 * 2 ** 20;

const libraries = { ivm: require(process.argv[2]), acorn: require(process.argv[3]) };

/** The solution's side sends its value as text, which the server parses with care. */
function lineOf({ json, cpuMs: used, ...outcome }) {
  const micros = Math.round(used * 1000);
  const line = JSON.stringify({ ...outcome, micros, solutionMicros: micros });
  return json === undefined ? `${line}\n` : `${line.slice(0, -1)},"value":${json}}\n`;
}

async function answer(request) {
  const session = new Session(libraries, request);
  const started = cpuMs();
  let [done, timeouts, sent] = [0, 0, 0];
  while (done < request.cases.length && timeouts < (request.maxTimeouts ?? Infinity)) {
    const outcomes = await session.runFrom(done);
    sent += writeSync(1, outcomes.map(lineOf).join(""));
    done += outcomes.length;
    timeouts += outcomes.filter(({ status }) => status === "time_limit").length;
    const ends = ({ status }) => status === "memory_limit" || (request.stopOnFailure && status !== "ok");
    if (outcomes.some(ends) || sent > MAX_SENT_BYTES || cpuMs() - started > request.shareMs) break;
  }
}

writeSync(1, "ready\n");
answer(JSON.parse(readFileSync(0, "utf8"))).then(() => {
  writeSync(1, "null\n");
  // An orderly exit would spend milliseconds on freeing the isolates.
  process.reallyExit(0);
});
