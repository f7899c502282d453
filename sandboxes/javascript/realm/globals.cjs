// The little of Node that a function expects, with nothing that varies from run to run.

const MAX_TIMER_RUNS = 100_000;

function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Timers fire in order, at once: `tick` runs the next, and says whether there was one. */
function virtualTimers() {
  const timers = new Map();
  let [now, lastId, runs] = [0, 0, 0];
  const add = (callback, delay, args, repeats) => {
    timers.set(++lastId, { due: now + (Number(delay) || 0), delay, repeats, run: () => callback(...args) });
    return lastId;
  };
  const clear = (id) => timers.delete(id);
  const tick = () => {
    if (timers.size === 0 || ++runs > MAX_TIMER_RUNS) return false;
    const [id, timer] = [...timers].reduce((first, next) => (next[1].due < first[1].due ? next : first));
    now = timer.due;
    if (timer.repeats) timer.due += Number(timer.delay) || 1;
    else clear(id);
    timer.run();
    return true;
  };
  const names = {
    setTimeout: (callback, delay, ...args) => add(callback, delay, args),
    setInterval: (callback, delay, ...args) => add(callback, delay, args, true),
    setImmediate: (callback, ...args) => add(callback, 0, args),
    clearTimeout: clear,
    clearInterval: clear,
  };
  return { tick, names };
}

function cryptoModule(digest) {
  const createHash = (algorithm) => {
    const chunks = [];
    const hash = {
      update: (data) => chunks.push(data) && hash,
      digest: (encoding) => digest(algorithm, chunks.length === 1 ? chunks[0] : chunks.join(""), encoding),
    };
    return hash;
  };
  return { createHash };
}

function clone(value, copies = new Map()) {
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  if (value instanceof Date || value instanceof RegExp || ArrayBuffer.isView(value))
    return new value.constructor(value);
  const copy =
    value instanceof Map
      ? new Map()
      : value instanceof Set
        ? new Set()
        : Array.isArray(value)
          ? new Array(value.length)
          : {};
  copies.set(value, copy);
  if (value instanceof Map) for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
  if (value instanceof Set) for (const item of value) copy.add(clone(item, copies));
  for (const [key, item] of Object.entries(value)) copy[key] = clone(item, copies);
  return copy;
}

/** An input that never speaks, for the driver that a model leaves below its function. */
function silentInput() {
  const input = {};
  for (const name of ["on", "once", "question", "setEncoding", "resume", "close"]) input[name] = () => input;
  input[Symbol.asyncIterator] = async function* () {};
  return input;
}

function installGlobals(digest) {
  const ignore = () => {};
  const { tick, names } = virtualTimers();
  const soon = (callback, ...args) => void Promise.resolve().then(() => callback(...args));
  const load = (path) => {
    const name = path.replace(/^node:/, "");
    if (name === "assert") return require("./assert.cjs").assert;
    if (name === "assert/strict") return require("./assert.cjs").assert.strict;
    if (name === "crypto") return cryptoModule(digest);
    if (name === "util") return { isDeepStrictEqual: require("./assert.cjs").isDeepStrictEqual };
    // Models often require these and use them only in a demonstration.
    if (name === "fs") return { readFileSync: () => "" };
    if (name === "readline") return { createInterface: silentInput };
    if (name === "path" || name === "os") return {};
    throw new Error(`Cannot find module '${path}'`);
  };
  const exit = (code = 0) => {
    throw new Error(`process.exit(${code})`);
  };
  const module = { exports: {} };
  Object.assign(globalThis, names, {
    global: globalThis,
    module,
    exports: module.exports,
    require: load,
    console: new Proxy({}, { get: (own, name) => own[name] ?? ignore }),
    process: {
      argv: [],
      env: {},
      exit,
      nextTick: soon,
      get stdin() {
        return silentInput();
      },
      stdout: { write: ignore },
      stderr: { write: ignore },
    },
    performance: { now: Date.now },
    queueMicrotask: soon,
    structuredClone: (value) => clone(value),
  });
  for (const name of ["Buffer", "TextEncoder", "TextDecoder", "atob", "btoa"]) {
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true });
    Object.defineProperty(globalThis, name, { get: () => require("./bytes.cjs")[name], set, configurable: true });
  }
  // These could sleep, or take memory that the isolate does not count.
  for (const name of ["Atomics", "SharedArrayBuffer", "WebAssembly"]) delete globalThis[name];
  return { tick, module };
}

function describeError(error) {
  try {
    return String(error).slice(0, 2000);
  } catch {
    return "an exception that cannot be shown";
  }
}

module.exports = { describeError, installGlobals, seededRandom };
