import { z } from "zod";
import { NearmissError } from "../domain/errors.js";
import type { Program } from "../domain/program.js";
import { pythonArguments, pythonLiteral } from "../domain/python-literal.js";
import { type Test, valueSchema } from "../domain/test.js";
import { contains, type Value, view } from "../domain/value.js";
import { limitsOf } from "../grade/judge.js";
import { field, parseTree } from "../grade/syntax-tree.js";
import { columnReader, hasColumns, idColumn, jsonColumn, numberColumn } from "./columns.js";
import { invalid } from "./containers/row.js";
import { definedNames, STRING_OR_COMMENT } from "./entry-point.js";
import type { Format, ReadContext } from "./format.js";
import { literalCalls } from "./python-source.js";
import { restoreTypes } from "./readings/lost-types.js";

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
  /** MBPP's own asserts. They show the types of the inputs, and how answers are compared. */
  assertion: z.string().optional(),
});

/** The contract is a run of asserts on the function's parameters, which may use the helpers in `code`. */
async function validatorOf(contract: string, code: string, entryPoint: string): Promise<Program | undefined> {
  const { children } = await parseTree("python", code);
  const definition = children.findLast((node) => field(node, "name")?.text === entryPoint);
  const parameters = field(definition, "parameters")?.text;
  if (!contract.trim() || !parameters) return undefined;
  const body = contract.replace(/ *# \$_CONTRACT_\$/g, "").replace(/^\s*\n/, "");
  const validate = "def validate(input):\n    _contract(*input)\n    return True\n";
  return {
    language: "python",
    code: `${code.trimEnd()}\n\n\ndef _contract${parameters}:\n${body.trimEnd()}\n\n\n${validate}`,
  };
}

/** How the row's own asserts compare an answer, where that is not `==`. */
function comparisonIn(asserts: string, entryPoint: string): "set" | "sorted" | "truth" | undefined {
  const calls = asserts.split("\n").filter((line) => line.includes(`${entryPoint}(`));
  const wrapper = (["set", "sorted"] as const).find((name) =>
    calls.some((line) => line.includes(` ${name}(${entryPoint}(`)),
  );
  const bare = (line: string): boolean =>
    line.replace(/^assert (?:not )?/, "").startsWith(entryPoint) &&
    !/[=<>]| i[sn] /.test(line.replace(STRING_OR_COMMENT, ""));
  return wrapper ?? (calls.length > 0 && calls.every(bare) ? "truth" : undefined);
}

function testOf(args: Value[], expected: Value, comparison: ReturnType<typeof comparisonIn>): Test[] {
  const call = `candidate(${pythonArguments(args)})`;
  const isObject = contains(expected, ({ kind }) => kind === "object");
  // A regular expression's match is no plain data, and only its truth is asked for.
  if (comparison === "truth" && (isObject || expected === null))
    return [{ script: `assert ${isObject ? "" : "not "}${call}` }];
  if (isObject) return [];
  if (!comparison || comparison === "truth" || !("items" in view(expected)))
    return [{ args, expected, match: "typed" }];
  return [{ script: `assert ${comparison}(${call}) == ${comparison}(${pythonLiteral(expected)})` }];
}

async function testsFor(
  row: z.infer<typeof columns>,
  validator: Program | undefined,
  context: ReadContext,
): Promise<Test[]> {
  const { sandbox } = context;
  if (!sandbox) throw new NearmissError("internal", "EvalPlus rows need a sandbox, to run their reference");
  const { prompt, entry_point: entryPoint, canonical_solution, base_input, plus_input = [], assertion = "" } = row;
  const asserts = `${prompt}\n${assertion}`.match(/^assert\b.*/gm)?.join("\n") ?? "";
  const inputs = [...base_input, ...plus_input];
  const calls = await restoreTypes(sandbox, inputs, await literalCalls(asserts, entryPoint), validator);
  if (calls.length === 0 && inputs.length > 0) throw invalid("contract: it refuses every input");
  context.leaveOut("inputs that the contract refuses", inputs.length - calls.length);
  const program = { language: "python", code: prompt + canonical_solution } as const;
  const request = {
    program,
    entryPoint,
    cases: calls.map((args) => ({ args })),
    limits: limitsOf({}),
    maxTimeouts: 10,
  };
  const outcomes = await sandbox.run(request, { priority: "evolve" });
  const comparison = comparisonIn(asserts, entryPoint);
  const tests = outcomes.flatMap(({ status, value = null }, at) =>
    status === "ok" ? testOf(calls[at] as Value[], value, comparison) : [],
  );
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
    async (row, context) => {
      const { task_id, prompt, entry_point, canonical_solution, contract = "", atol } = row;
      const code = prompt + canonical_solution;
      // In MBPP+ the prompt is only a docstring, and the solution is whole.
      const isStub = definedNames(prompt).has(entry_point);
      const validator = await validatorOf(contract, isStub ? `${prompt.trimEnd()}\n    pass` : code, entry_point);
      return {
        id: task_id,
        statement: isStub ? prompt : prompt.replace(/^\s*"""\s*|\s*"""\s*$/g, ""),
        entry_point,
        prompt: isStub ? prompt : undefined,
        tests: await testsFor(row, validator, context),
        compare: atol ? { float_tolerance: atol } : undefined,
        solutions: [{ language: "python", code, label: "correct" }],
        validator,
      };
    },
  ),
};
