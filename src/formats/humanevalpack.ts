import { z } from "zod";
import { isPython, languageNamed, PROFILES } from "../domain/languages/index.js";
import { definedName } from "../grade/definitions.js";
import { columnReader, hasColumns, idColumn, solutionIn } from "./columns.js";
import { invalid } from "./containers/row.js";
import type { Format } from "./format.js";
import { checkScript } from "./scripts.js";

const columns = z.object({
  task_id: idColumn,
  prompt: z.string(),
  entry_point: z.string().optional(),
  canonical_solution: z.string().optional(),
  buggy_solution: z.string().optional(),
  test: z.string(),
});

/** A few tasks define their test function and forget to call it, which would accept anything. */
function calledTest(test: string): string {
  const name = /^(?:const|function) (test\w*)\b/m.exec(test)?.[1];
  return name && test.split(new RegExp(`\\b${name}\\b`)).length === 2 ? `${test}\n${name}()\n` : test;
}

export const humanevalpack: Format = {
  name: "humanevalpack",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "prompt", "test") && ("declaration" in row || "buggy_solution" in row),
    ({ task_id, prompt, entry_point, canonical_solution, buggy_solution, test }, context) => {
      const prefix = task_id.split("/")[0] ?? "";
      const language = test.includes("console.assert")
        ? "javascript"
        : /^def check\(/m.test(test)
          ? "python"
          : languageNamed(prefix);
      if (!language || !PROFILES[language].functions)
        throw invalid(`task_id: only JavaScript and Python tasks can be run, not ${prefix}`);
      // The prompt ends by opening the function, and `entry_point` is not always spelled as it is there.
      const defined = prompt.split("\n").flatMap((line) => (/^\S/.test(line) && definedName(line, language)) || []);
      const entry = entry_point && defined.includes(entry_point) ? entry_point : (defined.at(-1) ?? entry_point);
      if (!entry) throw invalid("entry_point: missing");
      return {
        id: task_id,
        statement: prompt,
        entry_point: entry,
        prompt,
        language: isPython(language) ? undefined : language,
        tests: [{ script: isPython(language) ? checkScript(test, entry) : calledTest(test) }],
        solutions: [
          ...solutionIn(language, canonical_solution && prompt + canonical_solution, "correct", context),
          ...solutionIn(language, buggy_solution && prompt + buggy_solution, "wrong", context),
        ],
      };
    },
  ),
};
