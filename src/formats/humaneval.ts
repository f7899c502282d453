import { z } from "zod";
import type { Problem } from "../domain/problem.js";
import { columnReader, hasColumns, idColumn, solutionIn } from "./columns.js";
import { definedNames } from "./entry-point.js";
import { noteLostRules } from "./expressible.js";
import type { Format } from "./format.js";
import { Inexpressible } from "./format.js";
import { withImports } from "./python-imports.js";
import { calleeOf, pythonTests, referencesOf, solutionNames } from "./python-tests.js";
import { checkScript } from "./scripts.js";
import { describesTask, hasStatement, stubOf, taskText } from "./task-text.js";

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

/** The stub, under the statement as a docstring unless it describes the task itself. */
function promptOf(problem: Problem): string {
  const { statement = "", prompt } = problem;
  // Each signature but the last needs a body.
  const stub =
    prompt ??
    `${stubOf(problem).replace(/^([ \t]*)(?!class ).*:(?=\n[ \t]*(?:async def|def|class) )/gm, "$&\n$1    pass")}\n`;
  if (!hasStatement(problem) || describesTask(stub)) return withImports(stub, solutionNames(problem));
  const text = stub.trim() ? statement : taskText(problem);
  const escaped = text.replace(/\\|"(?="")|\0/g, (mark) => (mark === "\0" ? "\\0" : `\\${mark}`));
  return `"""\n${escaped}\n"""\n${stub.trim() ? withImports(stub, solutionNames(problem)) : ""}`;
}

/** A prompt, and the text that makes the reference of it. A whole reference follows the stub and redefines it. */
function promptAndSolution(problem: Problem): { prompt: string; canonical_solution: string } {
  const prompt = promptOf(problem);
  const [reference] = referencesOf(problem, 1);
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
    ({ task_id, prompt, entry_point, canonical_solution = "", test }, context) => {
      const name = entry_point.replace(/^Solution\(\)\./, "");
      // Other datasets use these columns too, with a prompt that is prose, or only imports and helpers.
      const opensFunction = definedNames(prompt).has(name);
      const isProse = !opensFunction && !/^\s*(?:"""|'''|#|(?:from|import|class|def) )/.test(prompt);
      const isCode = !opensFunction && !isProse && !/"""|'''|#/.test(prompt);
      return {
        id: task_id,
        statement: isCode ? undefined : prompt,
        entry_point: name,
        prompt: isProse ? undefined : prompt,
        tests: [{ script: checkScript(test, "candidate") }],
        solutions: solutionIn(
          "python",
          canonical_solution && (isProse ? "" : prompt) + canonical_solution,
          "correct",
          context,
        ),
      };
    },
  ),
  writer: {
    needsPublicColumn: true,
    write(problem, context) {
      const steps = pythonTests(problem, "candidate").map(checkStep);
      const entry_point = calleeOf(problem);
      if (!entry_point) throw new Inexpressible("the format needs an entry point");
      if (entry_point === "check") throw new Inexpressible("the function is named check, as the format's own is");
      noteLostRules(problem, context, "limits");
      const checkOf = (code: string): string => `def check(candidate):\n${indented(code)}\n`;
      const { prompt, canonical_solution } = promptAndSolution(problem);
      // An empty program must fail in a step, and not merely where the harness names the entry point.
      const call = `check(${entry_point} if ${JSON.stringify(entry_point.split("(")[0])} in globals() else None)`;
      const tests = steps.map((step) => checkOf(step) + call);
      context.wrote({ setup: "", tests, reference: canonical_solution && prompt + canonical_solution });
      return { task_id: problem.id, prompt, canonical_solution, entry_point, test: checkOf(steps.join("\n")) };
    },
  },
};
