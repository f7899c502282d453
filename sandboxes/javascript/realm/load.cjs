// Loads a prepared solution and counts its steps, in an isolate or in Node.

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
  const assign = (name, value) => Reflect.set(Object.hasOwn(declared, name) ? declared : globalThis, name, value);
  return { find, entry, assign, names: [...Object.keys(declared), ...Object.keys(exported), ...added] };
}

module.exports = { createMeter, loadSolution };
