// Appended to a JavaScript solution. It does what python/objects.py does, which explains the tasks.

// biome-ignore lint/correctness/noUnusedVariables: the runner calls it by name
function nearmiss_adapter(task) {
  const MOST_NODES = 300_000;
  const { helpers, entry: name } = task;
  // biome-ignore lint/security/noGlobalEval: this runs in the jail, and must see the solution's top-level names
  const entry = eval(`typeof ${name} === "undefined" ? (...args) => new Solution().${name}(...args) : ${name}`);
  const passes = new Proxy(() => {}, {
    get: () => passes,
    apply: (_, __, args) => args.find((arg) => typeof arg === "function")?.(),
  });

  /** Runs source text with checks that always pass, and returns the named values. */
  function run(sources, wanted, candidate = entry) {
    const found = wanted.map((word) => `${word}: typeof ${word} === "undefined" ? undefined : ${word}`);
    const body = sources.reduceRight((inner, source) => `{${source}\n;${inner}}`, `return {${found}};`);
    const given = {
      require: () => passes,
      assert: passes,
      console: passes,
      test: passes,
      it: passes,
      describe: passes,
    };
    return new Function(...Object.keys(given), "candidate", name, body)(...Object.values(given), candidate, candidate);
  }

  function walk(root, { value, links }, seen) {
    const [queue, values] = [[root], []];
    for (const node of queue) {
      if (node && (seen.has(node) || seen.size > MOST_NODES)) throw new Error("the nodes are shared, or form a cycle");
      values.push(node ? node[value] : null);
      if (node && seen.add(node)) queue.push(...links.map((link) => node[link]));
    }
    while (values.at(-1) === null) values.pop();
    return values;
  }

  function plain(held, seen = new Set()) {
    if (Array.isArray(held)) return held.map((item) => plain(item, seen));
    if (typeof held !== "object" || held === null) return held ?? null;
    const kind = Object.keys(helpers).find((one) =>
      [helpers[one].value, ...helpers[one].links].every((field) => field in held),
    );
    return kind ? { [kind]: walk(held, helpers[kind], seen) } : held;
  }

  function built(held) {
    if (Array.isArray(held)) return held.map(built);
    const [kind] = Object.keys(helpers).filter((one) => held?.[one]);
    if (!kind) return held;
    const { build } = helpers[kind];
    return held[kind].length ? run(task.setup, [build])[build](held[kind]) : null;
  }

  function call() {
    const args = built(task.args);
    if (task.operations) {
      const object = new entry(...args);
      return task.operations.map(([method, given]) => plain(object[method](...built(given))));
    }
    const result = entry(...args);
    return plain("changed" in task ? args[task.changed] : result);
  }

  function attempt(step) {
    try {
      return step();
    } catch {
      return undefined;
    }
  }

  function findHelpers(functions) {
    const equal = (a, b) => attempt(() => JSON.stringify(a) === JSON.stringify(b));
    for (const [kind, width, sample] of [
      ["linked", 1, [5, 6, 7]],
      ["tree", 2, [5, 6, 7, null, 8]],
    ]) {
      for (const [label, build] of functions) {
        const node = attempt(() => build([...sample])) ?? {};
        const links = Object.keys(node).filter((field) => node[field]?.constructor === node.constructor);
        const helper = { build: label, value: Object.keys(node).find((field) => node[field] === 5), links };
        if (
          links.length !== width ||
          !equal(
            attempt(() => walk(node, helper, new Set())),
            sample,
          )
        )
          continue;
        helpers[kind] = helper;
        for (const [other, compare] of functions) {
          const others = [sample, sample.slice(0, 2), sample.with(-1, 9)];
          const verdicts = others.map((one) => attempt(() => compare(build([...sample]), build([...one]))));
          if (equal(verdicts, [true, false, false])) helper.same = other;
          if (
            equal(
              attempt(() => compare(build([...sample]))),
              sample,
            )
          )
            helper.read = other;
        }
      }
    }
  }

  function parametersOf(target) {
    const text = String(target);
    const list = (/^class\b/.test(text) ? /constructor\s*\(([^)]*)\)/ : /\(([^)]*)\)/).exec(text)?.[1] ?? "";
    return list.split(",").flatMap((parameter) => /[\w$]+/.exec(parameter) ?? []);
  }

  function spying(target, log, method = "", self = undefined) {
    return function spy(...args) {
      const record = { method, parameters: parametersOf(target), before: plain(args) };
      log.push(record);
      if (new.target) {
        const object = new target(...args);
        record.operations = [];
        return new Proxy({}, { get: (_, key) => spying(object[key], record.operations, key, object) });
      }
      const result = target.apply(self, args);
      Object.assign(record, { result: plain(result), after: args.map((arg) => attempt(() => plain(arg)) ?? null) });
      return result;
    };
  }

  function observe() {
    const sources = [...task.setup, task.script];
    const words = [...new Set(task.script.match(/(?<![.\w$])[A-Za-z_$][\w$]*(?=\()/g))].filter(
      (word) => ![name, "candidate"].includes(word) && attempt(() => new Function(`let ${word};`)),
    );
    const own = Object.entries(run(sources, words)).filter(([, held]) => typeof held === "function" && held !== passes);
    const functions = own.filter(
      ([, held]) => !/\[native code\]/.test(held) && !new RegExp(`\\b(?:${name}|candidate)\\b`).test(held),
    );
    findHelpers(functions);
    const calls = [];
    run(sources, [], spying(entry, calls));
    const defined = functions.filter(([, held]) => task.script.includes(String(held)));
    return { helpers, preamble: defined.map(([word, held]) => `const ${word} = ${held};`).join("\n"), calls };
  }

  return "script" in task ? observe() : call();
}
