import { readFileSync } from "node:fs";
import { isPython } from "../../domain/languages/index.js";
import { packagePath } from "../../domain/package-path.js";
import { definedNames } from "../entry-point.js";
import type { Draft } from "../format.js";
import { helpersUsedBy } from "../starter-code.js";

const HELPER_CALL = /(?<![\w.])(?:list_node|tree_node|is_same_list|is_same_tree)(?=\()/g;

let library: string | undefined;

/** The problem with the helpers for linked lists and trees that its scripts call and that its source left out. */
export function withNodeHelpers<Problem extends Draft>(problem: Problem): Problem {
  const { tests, prompt = "", entry_point, language, solutions = [] } = problem;
  if (!entry_point || !isPython(language)) return problem;
  const lacking = tests.flatMap((test) => {
    const called = "script" in test && test.script.match(HELPER_CALL);
    if (!called) return [];
    const defined = definedNames([prompt, test.script, solutions[0]?.code].join("\n"));
    return called.filter((name) => !defined.has(name));
  });
  if (lacking.length === 0) return problem;
  library ??= readFileSync(packagePath("sandboxes/node_helpers.py"), "utf8");
  // Only what stands above the entry point counts as a helper, so a prompt needs a stub.
  const stub = definedNames(prompt).has(entry_point) ? prompt : `${prompt}\ndef ${entry_point}():\n    pass\n`;
  return {
    ...problem,
    prompt: `${helpersUsedBy(lacking.join(" "), library)}\n\n\n${stub}`,
    extra: { starter_code: prompt, ...problem.extra },
  };
}
