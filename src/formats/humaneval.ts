import { z } from "zod";
import type { Problem } from "../domain/problem.js";
import { columnReader, hasColumns, idColumn, solutionIn } from "./columns.js";
import { noteLostRules, taskText } from "./expressible.js";
import type { Format } from "./format.js";
import { Inexpressible } from "./format.js";
import { calleeOf, pythonTests, referenceOf } from "./python-tests.js";
import { checkScript } from "./scripts.js";

const columns = z.object({
  task_id: idColumn.optional(),
  prompt: z.string(),
  entry_point: z.string().min(1),
  canonical_solution: z.string().optional(),
  test: z.string(),
});

/** Code that would mean something else if it were indented into a function. */
const TOP_LEVEL_ONLY = /"""|'''|\\\n|import \*|^\s*global |__future__/m;

function indented(code: string): string {
  return code.replace(/^(?=.)/gm, "    ");
}

/** Each script gets a scope of its own, as it had a process of its own. */
function checkStep(script: string, at: number): string {
  if (/^assert\b.*$/.test(script)) return script;
  if (TOP_LEVEL_ONLY.test(script)) return `exec(${JSON.stringify(script)}, {**globals(), "candidate": candidate})`;
  return `def case_${at}():\n${indented(script)}\ncase_${at}()`;
}

/** A prompt, and the text that makes the reference of it. A whole reference follows the stub and redefines it. */
function promptAndSolution(problem: Problem): { prompt: string; canonical_solution: string } {
  const prompt =
    problem.prompt ??
    `"""\n${taskText(problem).replace(/\\|"(?="")|\0/g, (mark) => (mark === "\0" ? "\\0" : `\\${mark}`))}\n"""\n`;
  const reference = referenceOf(problem);
  if (reference === undefined) return { prompt, canonical_solution: "" };
  if (reference.startsWith(prompt)) return { prompt, canonical_solution: reference.slice(prompt.length) };
  const last = prompt.trimEnd().split("\n").at(-1) ?? "";
  const body = last.endsWith(":") ? `\n${/^\s*/.exec(last)?.[0]}    pass` : "";
  return { prompt, canonical_solution: `${body}\n\n${reference}` };
}

export const humaneval: Format = {
  name: "humaneval",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "prompt", "test", "entry_point"),
    ({ task_id, prompt, entry_point, canonical_solution, test }, context) => ({
      id: task_id,
      statement: prompt,
      entry_point: entry_point.replace(/^Solution\(\)\./, ""),
      prompt,
      tests: [{ script: checkScript(test, "candidate") }],
      solutions: solutionIn("python", canonical_solution && prompt + canonical_solution, "correct", context),
    }),
  ),
  writer: {
    write(problem, context) {
      const steps = pythonTests(problem, "candidate").map(checkStep);
      const entry_point = calleeOf(problem);
      if (!entry_point) throw new Inexpressible("the format needs an entry point");
      if (entry_point === "check") throw new Inexpressible("the function is named check, as the format's own is");
      noteLostRules(problem, context, "limits");
      const test = `def check(candidate):\n${indented(steps.join("\n"))}\n`;
      return { task_id: problem.id, ...promptAndSolution(problem), entry_point, test };
    },
  },
};
