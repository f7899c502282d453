import { z } from "zod";
import { NearmissError } from "../domain/errors.js";
import type { Program } from "../domain/program.js";
import { type CallTest, valueSchema } from "../domain/test.js";
import { contains, type Value } from "../domain/value.js";
import { limitsOf } from "../grade/judge.js";
import { withSyntaxTree } from "../grade/syntax.js";
import { columnReader, hasColumns, idColumn, jsonColumn, numberColumn } from "./columns.js";
import { invalid } from "./containers/row.js";
import { definedNames } from "./entry-point.js";
import type { Format, ReadContext } from "./format.js";

/** Some MBPP+ rows hold `{}` for no inputs. */
const inputs = jsonColumn(z.union([z.array(z.array(valueSchema)), z.strictObject({}).transform(() => [])]));

const columns = z.object({
  task_id: idColumn.optional(),
  prompt: z.string(),
  entry_point: z.string().min(1),
  canonical_solution: z.string(),
  contract: z.string().optional(),
  base_input: inputs,
  plus_input: inputs.optional(),
  atol: numberColumn.optional(),
  /** HumanEval's own asserts, whose inputs are `base_input`. */
  test: z.string().optional(),
});

/** The contract is a run of asserts on the function's parameters, which may use the helpers in `code`. */
async function validatorOf(contract: string, code: string, entryPoint: string): Promise<Program | undefined> {
  const parameters = await withSyntaxTree("python", code, (root) => {
    const definition = root.children.findLast((node) => node?.childForFieldName("name")?.text === entryPoint);
    return definition?.childForFieldName("parameters")?.text;
  });
  if (!contract.trim() || !parameters) return undefined;
  const body = contract.replace(/ *# \$_CONTRACT_\$/g, "").replace(/^\s*\n/, "");
  const validate = "def validate(input):\n    _contract(*input)\n    return True\n";
  return {
    language: "python",
    code: `${code.trimEnd()}\n\n\ndef _contract${parameters}:\n${body.trimEnd()}\n\n\n${validate}`,
  };
}

async function testsFor(
  program: Program,
  entryPoint: string,
  calls: Value[][],
  context: ReadContext,
): Promise<CallTest[]> {
  if (!context.sandbox) throw new NearmissError("internal", "EvalPlus rows need a sandbox, to run their reference");
  const request = {
    program,
    entryPoint,
    cases: calls.map((args) => ({ args })),
    limits: limitsOf({}),
    maxTimeouts: 10,
  };
  const outcomes = await context.sandbox.run(request, { priority: "evolve" });
  const tests = outcomes.flatMap(({ status, value = null }, at): CallTest[] => {
    const usable = status === "ok" && !contains(value, ({ kind }) => kind === "object");
    return usable ? [{ args: calls[at] as Value[], expected: value, match: "typed" }] : [];
  });
  if (tests.length === 0 && outcomes[0]) {
    const reason = outcomes[0].error?.trim().split("\n").at(-1) ?? outcomes[0].status;
    throw invalid(`canonical_solution: it answers none of the inputs with plain data (${reason})`);
  }
  context.leaveOut("inputs that the reference does not answer", calls.length - tests.length);
  return tests;
}

export const evalplus: Format = {
  name: "evalplus",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "base_input"),
    async ({ task_id, prompt, entry_point, canonical_solution, contract, base_input, plus_input, atol }, context) => {
      const reference = { language: "python", code: prompt + canonical_solution } as const;
      // In MBPP+ the prompt is only a docstring, and the solution is whole.
      const isStub = definedNames(prompt).has(entry_point);
      return {
        id: task_id,
        statement: prompt,
        entry_point,
        prompt: isStub ? prompt : undefined,
        tests: await testsFor(reference, entry_point, [...base_input, ...(plus_input ?? [])], context),
        compare: atol ? { float_tolerance: atol } : undefined,
        solutions: [{ ...reference, label: "correct" }],
        validator: await validatorOf(
          contract ?? "",
          isStub ? `${prompt.trimEnd()}\n    pass` : reference.code,
          entry_point,
        ),
      };
    },
  ),
};
