import { STRING_OR_COMMENT } from "./entry-point.js";

const MODULES = "bisect collections copy functools heapq itertools json math operator random re string sys".split(" ");

/** The commonest of the names that nearmiss lends to Python code, by module. */
const NAMES: Record<string, string> = {
  typing: "Any Callable Deque Dict Iterable Iterator List Optional Sequence Set Tuple Union",
  collections: "Counter OrderedDict defaultdict deque namedtuple",
  functools: "cache cmp_to_key lru_cache partial reduce",
  heapq: "heapify heappop heappush heappushpop heapreplace nlargest nsmallest",
  bisect: "bisect_left bisect_right insort",
  itertools: "accumulate chain combinations combinations_with_replacement groupby permutations product zip_longest",
  math: "ceil comb factorial floor gcd inf isclose isqrt log log2 sqrt",
};

/** The code, led by the imports that it leaves out, so that plain Python runs it. Names in `taken` are the solution's. */
export function withImports(code: string, taken: string[] = []): string {
  const bare = code.replace(STRING_OR_COMMENT, '""');
  const lacks = (name: string, use: string): boolean =>
    bare.includes(name) &&
    !taken.includes(name) &&
    new RegExp(`(?<![\\w.])${name}\\b${use}`).test(bare) &&
    !new RegExp(
      `\\b(?:import|def|class|for|as|lambda)\\b[^\\n:]*\\b${name}\\b(?![.[])|(?<!: ?)\\b${name}\\b[\\w, ]*=(?!=)`,
    ).test(bare);
  const imports = [
    ...MODULES.filter((name) => lacks(name, "\\.")).map((name) => `import ${name}`),
    ...Object.entries(NAMES).flatMap(([module, names]) => {
      const missing = bare.includes(`from ${module} import *`)
        ? []
        : names.split(" ").filter((name) => lacks(name, ""));
      return missing.length > 0 ? `from ${module} import ${missing.join(", ")}` : [];
    }),
  ];
  return imports.length === 0 || bare.includes("__future__") ? code : `${imports.join("\n")}\n${code}`;
}
