// The names that a solution and a script each find. They share Node's globals, but not their own declarations.

const { runInThisContext } = require("node:vm");
const { loadSolution } = require("../realm/load.cjs");
const { encode } = require("../realm/values.cjs");

const MAX_RECORDED_CALLS = 200;
/** Any other built-in module could look inside the process, or start another. */
const SOLUTION_MODULES =
  /^(?:assert|buffer|crypto|events|fs|os|path|perf_hooks|querystring|readline|stream|string_decoder|timers|url|util|zlib)(?:\/\w+)?$/;
/** A script judges with these, so their functions are locked before the solution gets them. */
const JUDGING_MODULES = /^(?:assert|util)$/;
const SHARED_OF_PROCESS =
  "argv env platform arch pid version versions nextTick hrtime cwd uptime memoryUsage cpuUsage".split(" ");
const HOOKS = {
  before: "before",
  beforeAll: "before",
  after: "after",
  afterAll: "after",
  beforeEach: "beforeEach",
  afterEach: "afterEach",
};

function defineLazily(owner, name, get) {
  const set = (value) => Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  Object.defineProperty(owner, name, { get, set, configurable: true });
}

function processFor(realProcess) {
  const realExit = realProcess.exit;
  const shown = Object.fromEntries(SHARED_OF_PROCESS.map((name) => [name, realProcess[name]]));
  for (const name of ["on", "once", "off", "removeListener"]) shown[name] = () => shown;
  for (const name of ["stdout", "stderr"]) defineLazily(shown, name, () => realProcess[name]);
  // An input that never speaks, for the driver that a model leaves below its function.
  let stdin;
  defineLazily(shown, "stdin", () => {
    stdin ??= new (require("node:stream").PassThrough)();
    return stdin;
  });
  shown.exit = (code = 0) => {
    if (realProcess.exit !== realExit) return realProcess.exit(code);
    throw new Error(`process.exit(${code})`);
  };
  return shown;
}

/** Loads the solution as a module that another requires. */
function solutionIn(source, meter, guard, realProcess) {
  const shown = processFor(realProcess);
  globalThis.process = shown;
  function load(path) {
    const name = String(path).replace(/^node:/, "");
    if (name === "process") return shown;
    if (!SOLUTION_MODULES.test(name)) throw new Error(`Cannot find module '${path}'`);
    const root = require(`node:${name.split("/")[0]}`);
    if (JUDGING_MODULES.test(name.split("/")[0])) for (const owner of [root, root.strict ?? root]) guard.lock(owner);
    return require(`node:${name}`);
  }
  const module = { exports: {} };
  const wrapped = runInThisContext(
    `(function (require, module, exports, __filename, __dirname) { return ${source} })`,
    { filename: "solution.js" },
  );
  const program = wrapped(load, module, module.exports, "solution.js", ".");
  return { ...loadSolution(program, meter, module), module };
}

/** Jest and Mocha give a test its callback first, and `node:test` second. */
function runnerFunction(name) {
  const adapted = (body) =>
    typeof body !== "function" || name === "describe" ? body : body.length > 0 ? (_, done) => body(done) : () => body();
  const wrap =
    (run) =>
    (...args) => {
      const end = args.findIndex((it) => typeof it === "function") + 1;
      return run(...args.slice(0, end || undefined).map(adapted));
    };
  const real = require("node:test")[name];
  return Object.assign(wrap(real), { skip: real.skip, todo: real.todo, only: wrap(real) });
}

function entryOf(solution, entryPoint, calls) {
  const found = solution.entry(entryPoint);
  if (!calls || typeof found !== "function") return found;
  function apply(target, receiver, args) {
    if (calls.length < MAX_RECORDED_CALLS) calls.push({ args: encode(args) });
    return Reflect.apply(target, receiver, args);
  }
  return new Proxy(found, { apply });
}

/** For a solution that exports nothing, this serves both `const f = require("./solution")` and `const { f } = require("./solution")`. */
function solutionModule(solution, entry) {
  const { exports } = solution.module;
  if (typeof exports === "function" || Object.keys(exports).length > 0) return exports;
  function callable(...args) {
    return new.target ? new (entry())(...args) : entry()(...args);
  }
  const get = (target, name) => (solution.names.includes(name) ? solution.find(name) : target[name]);
  const set = (_, name, value) => solution.assign(name, value);
  return new Proxy(callable, { get, set });
}

/** What a script finds under a name that it does not declare. Node's own globals win over the solution's names. */
function scriptScope(solution, { entryPoint, script, calls, guard, parts, realProcess }) {
  const scope = Object.create(null);
  const given = (name, get) => defineLazily(scope, name, get);
  const { helpers, called } = script;
  /** A script that expects an error would take a missing function for one that throws. */
  const needed = (get) => () => {
    try {
      return get();
    } catch (error) {
      parts.fail(error);
      throw error;
    }
  };
  const entry = needed(() => entryOf(solution, entryPoint, calls));
  for (const name of [...called].filter((it) => !(it in globalThis) && !script.patched.includes(it))) {
    given(
      name,
      needed(() => runInThisContext(name)),
    );
  }
  for (const name of solution.names.filter((it) => !guard.globals.has(it))) {
    Object.defineProperty(scope, name, {
      get: () => solution.find(name),
      set: (value) => solution.assign(name, value),
      configurable: true,
    });
  }
  const module = { exports: {} };
  const load = (path) =>
    path.startsWith(".")
      ? solutionModule(solution, entry)
      : /^(?:node:)?process$/.test(path)
        ? realProcess
        : require(path);
  const own = helpers && runInThisContext(`(function (require) { return ${helpers} })`)(load)()();
  for (const [name, value] of Object.entries(own || {})) {
    // `instanceof` would tell two copies of the prompt's class apart.
    const isSameClass =
      /^[A-Z]/.test(name) && typeof value === "function" && String(value) === String(solution.find(name));
    if (!isSameClass) given(name, () => value);
  }
  // As in Node it does not throw, so a script cannot swallow it either.
  const assert = (holds, message = "console.assert failed") => void (holds || parts.fail(`AssertionError: ${message}`));
  const values = {
    module,
    exports: module.exports,
    require: Object.assign(load, { main: module }),
    process: realProcess,
    console: new Proxy(console, { get: (target, name) => (name === "assert" ? assert : target[name]) }),
    __filename: "script.js",
    __dirname: ".",
    $share(shared) {
      for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(shared))) {
        if (!guard.globals.has(name)) Reflect.defineProperty(globalThis, name, member);
      }
    },
  };
  for (const [name, value] of Object.entries(values)) given(name, () => value);
  given("assert", () => require("node:assert"));
  given("expect", () => require("./expect.cjs").expect);
  for (const [name, real] of Object.entries({ ...HOOKS, describe: "describe", it: "it", test: "it" })) {
    if (!solution.names.includes(name) || real === "it" || real === "describe") given(name, () => runnerFunction(real));
  }
  if (entryPoint) for (const name of [entryPoint, "candidate"]) given(name, entry);
  return scope;
}

module.exports = { scriptScope, solutionIn };
