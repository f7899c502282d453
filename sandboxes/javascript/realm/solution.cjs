// The solution's side. It shares a context with the solution, so the host believes only the data that it returns.

const { describeError, installGlobals, seededRandom } = require("./globals.cjs");
const { decode, encode } = require("./values.cjs");

/** A batch of calls ends after this long, so that together they never near one call's limit. */
const BATCH_MS = 20;
const { parse, stringify } = JSON;
const { now } = Date;

function createMeter({ fuel = Infinity, coverage } = {}) {
  let steps = 0;
  let hits = [];
  const branch = (site) => {
    hits[site] = (hits[site] ?? 0) + 1;
  };
  const step = (site) => {
    if (++steps > fuel) throw new Error("out of fuel");
    if (coverage) branch(site);
  };
  const bucket = (count) => (count < 3 ? count - 1 : count < 10 ? 2 : 3);
  const take = () => {
    const taken = {
      ...(fuel < Infinity && { steps: Math.min(steps, fuel + 1) }),
      ...(coverage && { coverage: hits.flatMap((count, site) => site * 4 + bucket(count)) }),
      ...(steps > fuel && { status: "time_limit", value: undefined, error: undefined }),
    };
    [steps, hits] = [0, []];
    return taken;
  };
  return { step, branch, take };
}

function loadSolution(program, meter, module) {
  const builtins = new Set(Object.getOwnPropertyNames(globalThis));
  const declared = program(meter.step, meter.branch).call(module.exports) ?? {};
  const added = Object.keys(globalThis).filter((name) => !builtins.has(name));
  const exported = Object(module.exports);
  const find = (name) => {
    if (Object.hasOwn(declared, name)) return declared[name];
    if (Object.hasOwn(exported, name)) return exported[name];
    return added.includes(name) ? globalThis[name] : undefined;
  };
  const entry = (name) => {
    if (find(name) !== undefined) return find(name);
    const Solution = find("Solution") ?? module.exports;
    if (typeof Solution.prototype?.[name] === "function") {
      const instance = new Solution();
      return instance[name].bind(instance);
    }
    if (typeof Solution[name] === "function") return Solution[name].bind(Solution);
    if (typeof module.exports === "function") return module.exports;
    throw new ReferenceError(`${name} is not defined`);
  };
  return { find, entry, names: [...Object.keys(declared), ...Object.keys(exported), ...added] };
}

module.exports = (program, settingsText, digest) => {
  const { entryPoint, seed = 0, probe, haltOnFailure, haltOnTimeout } = parse(settingsText);
  const { tick, module } = installGlobals(digest, () => undefined);
  const meter = createMeter(probe);
  let solution;
  let bridge;
  let waiting;

  const load = () => {
    Math.random = seededRandom(seed);
    solution ??= loadSolution(program, meter, module);
    return solution;
  };
  const failure = (error) => {
    const noMemory = error instanceof RangeError && /allocation failed|maximum size exceeded/.test(error.message);
    return { status: noMemory ? "memory_limit" : "runtime_error", error: describeError(error) };
  };
  const success = (value) => ({ status: "ok", value: encode(value) });
  const call = ({ args, kwargs }) => {
    try {
      const entry = load().entry(entryPoint);
      meter.take();
      const result = entry(...args.map(decode), ...(kwargs ? [decode(kwargs)] : []));
      if (!(result instanceof Promise)) return success(result);
      waiting = {};
      result
        .then(success)
        .catch(failure)
        .then((outcome) => Object.assign(waiting, outcome));
      return undefined;
    } catch (error) {
      return failure(error);
    }
  };

  const commands = {
    calls(text) {
      const started = now();
      let lines = "";
      for (const input of parse(text)) {
        const returned = call(input);
        if (!returned) return `waiting${lines}`;
        const outcome = { ...returned, ...meter.take() };
        lines += `\n${stringify(outcome)}`;
        const halts = outcome.status === "time_limit" ? haltOnTimeout || haltOnFailure : haltOnFailure;
        if ((halts && outcome.status !== "ok") || now() - started > BATCH_MS) break;
      }
      return `done${lines}`;
    },
    resume() {
      if (!waiting.status && tick()) return "waiting";
      const outcome = waiting.status ? waiting : { status: "runtime_error", error: "the promise never settled" };
      return `done\n${stringify({ ...outcome, ...meter.take() })}`;
    },
    connect(script) {
      bridge = require("./bridge.cjs").createBridge(script, {
        exposesObjects: true,
        root: {
          names: () => load().names,
          find: (name) => solution.find(name),
          entry: () => solution.entry(entryPoint),
        },
      });
    },
    serve: (message) => bridge.serve(message),
    measures: () => stringify(meter.take()),
    tick,
  };
  return (command, argument) => commands[command](argument);
};
