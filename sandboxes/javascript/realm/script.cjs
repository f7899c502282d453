// The script's side. The solution's names reach it through the bridge, and the builtins here are its own.

const { createBridge } = require("./bridge.cjs");
const { describeError, installGlobals, seededRandom } = require("./globals.cjs");
const { encode } = require("./values.cjs");

const MAX_RECORDED_CALLS = 200;

/** `describe`, `it` and `test` run their bodies at once. */
function testFunctions(track) {
  const before = [];
  const run = (body) => track(body.length > 0 ? new Promise((done) => track(body(done))) : body());
  const test = (...parts) => {
    for (const hook of before) hook();
    return run(parts.at(-1));
  };
  const expect = (actual) => require("./assert.cjs").expect(actual);
  return { describe: (_, body) => body(), it: test, test, beforeEach: (hook) => before.push(hook), expect };
}

module.exports = (program, settingsText, digest) => {
  const { entryPoint, seed = 0, recordCalls } = JSON.parse(settingsText);
  const calls = [];
  let unsettled = 0;
  let ending;
  let bridge;
  let solution;

  const fail = (error) => {
    const asserted = error?.name === "AssertionError";
    ending ??= { status: asserted ? "failed" : "runtime_error", error: describeError(error) };
  };
  const track = (value) => {
    if (!(value instanceof Promise)) return value;
    unsettled++;
    value.catch(fail).then(() => unsettled--);
    return value;
  };
  const testing = testFunctions(track);
  const { tick } = installGlobals(digest, (name) => {
    if (name === "test") return Object.assign(testing.test, testing);
    return name.startsWith(".") ? solutionModule() : undefined;
  });

  function entry() {
    const found = bridge.callRoot("entry");
    if (!recordCalls || typeof found !== "function") return found;
    const apply = (target, receiver, args) => {
      if (calls.length < MAX_RECORDED_CALLS) calls.push({ args: encode(args) });
      return Reflect.apply(target, receiver, args);
    };
    return new Proxy(found, { apply });
  }

  /** Serves both `const f = require("./solution")` and `const { f } = require("./solution")`. */
  function solutionModule() {
    const callable = function (...args) {
      return new.target ? new (entry())(...args) : entry()(...args);
    };
    return new Proxy(callable, { get: (target, name) => (solution.has(name) ? solution.get(name)() : target[name]) });
  }

  function exposeNames() {
    const names = bridge.callRoot("names").filter((name) => typeof name === "string");
    solution = new Map(names.map((name) => [name, () => bridge.callRoot("find", name)]));
    if (entryPoint) solution.set(entryPoint, entry).set("candidate", entry);
    for (const [name, get] of solution) {
      if (name in globalThis && name !== entryPoint) continue;
      const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true });
      Object.defineProperty(globalThis, name, { get, set, configurable: true });
    }
  }

  const commands = {
    connect(peer) {
      bridge = createBridge(peer, { exposesObjects: false });
    },
    start() {
      Math.random = seededRandom(seed);
      Object.assign(globalThis, testing);
      Object.defineProperty(globalThis, "assert", { get: () => require("./assert.cjs").assert, configurable: true });
      // As in Node it does not throw, so a script cannot swallow it either.
      console.assert = (holds, message = "console.assert failed") => {
        if (!holds) ending ??= { status: "failed", error: `AssertionError: ${describeError(message)}` };
      };
      try {
        exposeNames();
        track(program(track));
      } catch (error) {
        fail(error);
      }
    },
    serve: (message) => bridge.serve(message),
    tick: () => !ending && tick(),
    outcome() {
      // Otherwise a promise that never settles would skip the assertions that wait for it.
      if (unsettled + bridge.unsettled() > 0) fail(new Error("a promise never settled"));
      return JSON.stringify({ ...(ending ?? { status: "ok" }), ...(recordCalls && { calls }) });
    },
  };
  return (command, argument) => commands[command](argument);
};
