// Runs one stdio program's tests in turn, as sandboxes/jail/turns.py says: `node stdio-host.cjs PROGRAM ARGUMENT...`.
// It shares a process with the program, so nothing that it says is trusted.

const fs = require("node:fs");
const Module = require("node:module");
const { resolve } = require("node:path");
require("./stdin-path.cjs");

const LINK = 5;
const { getOwnPropertyDescriptor, ownKeys } = Reflect;
const program = resolve(process.argv[2]);
const argv = [process.argv[0], program, ...process.argv.slice(3)];
const globalNames = new Set(ownKeys(globalThis));

/** A property's value or getter, read without running any code. */
function memberOf(owner, key) {
  const { value, get } = getOwnPropertyDescriptor(owner, key);
  return get ?? value;
}

/** Notes the built-in objects' members, and gives a function that says whether they are all still the same. */
function watchBuiltins() {
  const globals = [...globalNames].map((name) => getOwnPropertyDescriptor(globalThis, name).value);
  const modules = [console, fs, require("node:readline"), process.stdout, process.stderr];
  const owners = [...globals, ...globals.map((value) => value?.prototype), ...modules];
  // A stream's own fields change as it is used, so only its methods are watched.
  const members = (owner) =>
    ownKeys(owner)
      .map((key) => memberOf(owner, key))
      .filter((member) => !modules.includes(owner) || typeof member === "function");
  const noted = [...new Set(owners)].filter((it) => Object(it) === it).map((owner) => [owner, members(owner)]);
  return () =>
    noted.every(([owner, before]) => {
      const now = members(owner);
      return now.length === before.length && now.every((member, at) => Object.is(member, before[at]));
    });
}

/** Undoes what a turn commonly leaves behind, and says whether nothing else is left. */
function tidy() {
  try {
    // Sloppy code makes a global of each variable that it does not declare.
    for (const name of ownKeys(globalThis)) if (!globalNames.has(name)) delete globalThis[name];
    delete require.cache[program];
    for (const descriptor of [0, 1, 2]) fs.fstatSync(descriptor);
    return process.stdout.writable && builtinsUnchanged() && fs.readdirSync(".").length === fileCount;
  } catch {
    return false;
  }
}

function endTurn() {
  if (!tidy()) return;
  let stdin;
  const get = () => {
    stdin ??= new fs.ReadStream(null, { fd: 0, autoClose: false });
    return stdin;
  };
  Object.defineProperty(process, "stdin", { get });
  setImmediate(takeTurn);
}

function takeTurn() {
  const order = Buffer.alloc(1);
  fs.writeSync(LINK, order);
  fs.readSync(LINK, order);
  if (order.toString() === "m") process.once("beforeExit", endTurn);
  process.argv = [...argv];
  Module.runMain(program);
}

const fileCount = fs.readdirSync(".").length;
const builtinsUnchanged = watchBuiltins();
takeTurn();
