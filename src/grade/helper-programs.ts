import { type ErrorCode, NearmissError } from "../domain/errors.js";
import { PROFILES } from "../domain/languages/index.js";
import { DEFAULT_OUTPUT_BYTES } from "../domain/limits.js";
import type { Program } from "../domain/program.js";
import type { Input } from "../domain/test.js";
import { type Value, view } from "../domain/value.js";
import type { Case, Limits, Outcome, RunOptions, Sandbox } from "../sandbox/run.js";
import { withUnixLines } from "./compare-output.js";
import { conventionOf } from "./conventions.js";
import { showValue } from "./show.js";

const HELPER_LIMITS: Limits = { cpuMs: 10_000, memoryMb: 1024, outputBytes: DEFAULT_OUTPUT_BYTES };
const MAX_TIMEOUTS = 3;
/** For a checker that accepts the expected answer outright, and gives points to others. */
const USUAL_FULL_MARKS = [1, 100];

const ROLES = {
  checker: { entryPoint: "check", fault: "checker_failed" },
  validator: { entryPoint: "validate", fault: "invalid_input" },
  generator: { entryPoint: "generate", fault: "invalid_input" },
} as const satisfies Record<string, { entryPoint: string; fault: ErrorCode }>;
type Role = keyof typeof ROLES;

/** What a checker is asked about. */
export interface Answer {
  test: Input;
  output: Value;
  expected: Value;
}

/** A checker's decision, or why it gave none. */
export type Ruling = boolean | { fault: string };

function reasonOf(outcome: Outcome): string {
  if (outcome.status === "ok") return `it returned ${showValue(outcome.value ?? null).slice(0, 80)}`;
  const lines = (outcome.stderr?.trim() || outcome.error || outcome.status).trim().split("\n");
  return (lines.find((line) => line.includes("error:")) ?? lines.at(-1) ?? "").slice(0, 300);
}

function faultOf(role: Role, what: string, outcome: Outcome): NearmissError {
  return new NearmissError(ROLES[role].fault, `the ${role} ${what}: ${reasonOf(outcome)}`);
}

async function runHelper(
  sandbox: Sandbox,
  role: Role,
  program: Program,
  cases: Case[],
  runOptions?: RunOptions,
): Promise<Outcome[]> {
  if (cases.length === 0) return [];
  const settings = { program, limits: HELPER_LIMITS, maxTimeouts: MAX_TIMEOUTS };
  const style = conventionOf(program) ? { stderr: true } : { entryPoint: ROLES[role].entryPoint };
  const outcomes = await sandbox.run({ ...settings, ...style, cases, probe: { reuse: true } }, runOptions);
  const broken = outcomes.find((outcome) => outcome.status === "compile_error");
  if (broken) throw faultOf(role, "does not compile", broken);
  return outcomes;
}

/** What a Python or JavaScript helper is given as `input`. */
function argumentOf(test: Input): Value {
  return "input" in test ? test.input : test.args;
}

function textOf(value: Value, role: Role): string {
  if (typeof value === "string") return value;
  throw new NearmissError("invalid_input", `a ${role} that is a whole program works only on stdio problems`);
}

/** A judge's validator demands Unix line ends and a final one, which a sample copied from a page often lacks. */
function asFile(input: string): string {
  return withUnixLines(input === "" || input.endsWith("\n") ? input : `${input}\n`);
}

function booleanOf(outcome: Outcome): boolean | undefined {
  if (outcome.status !== "ok") return undefined;
  if (outcome.value === true || outcome.value === 1) return true;
  return outcome.value === false || outcome.value === 0 ? false : undefined;
}

/** Asks a checker about each answer, in one run. Throws `checker_failed` if it does not compile. */
export async function runChecker(
  sandbox: Sandbox,
  checker: Program,
  answers: Answer[],
  runOptions?: RunOptions,
): Promise<Ruling[]> {
  const convention = conventionOf(checker);
  const caseOf = ({ test, output, expected }: Answer): Case => {
    if (!convention) return { args: [argumentOf(test), output, expected] };
    const text = (value: Value): string => textOf(value, "checker");
    const asked = convention.ask({ input: text(argumentOf(test)), output: text(output), answer: text(expected) });
    return { ...asked, argv: [...(asked.argv ?? []), ...(checker.flags ?? [])] };
  };
  const ask = (some: Answer[]): Promise<Outcome[]> =>
    runHelper(sandbox, "checker", checker, some.map(caseOf), runOptions);
  const outcomes = await ask(answers);
  const points = outcomes.map((outcome) => convention?.points?.(outcome));
  // Checkers score out of any number, so full marks are what the expected answer gets.
  const scored = answers.filter((_, at) => points[at]);
  const own = await ask(scored.map((answer) => ({ ...answer, output: answer.expected })));
  const fullMarks = new Map(own.map((outcome, at) => [scored[at], convention?.points?.(outcome)]));
  return outcomes.map((outcome, at) => {
    const [given, full] = [points[at], fullMarks.get(answers[at])];
    if (given !== undefined) return full ? given >= full : USUAL_FULL_MARKS.includes(given);
    return (convention?.ruling ?? booleanOf)(outcome) ?? { fault: reasonOf(outcome) };
  });
}

/** Tells a validator that cannot load from one that throws on every input it was shown. */
async function checkValidatorLoads(sandbox: Sandbox, validator: Program, runOptions?: RunOptions): Promise<void> {
  const script = PROFILES[validator.language].functions?.assertDefined("validate") ?? "";
  const [outcome] = await runHelper(sandbox, "validator", validator, [{ script }], runOptions);
  if (outcome && outcome.status !== "ok") throw faultOf("validator", "cannot load, or lacks validate(input)", outcome);
}

/** Whether each input is legal. An exception means no, so a validator may use asserts. Throws if it cannot load. */
export async function runValidator(
  sandbox: Sandbox,
  validator: Program,
  inputs: Input[],
  runOptions?: RunOptions,
): Promise<boolean[]> {
  const convention = conventionOf(validator);
  const cases = inputs
    .map(argumentOf)
    .map((it) => (convention ? { input: asFile(textOf(it, "validator")), argv: validator.flags } : { args: [it] }));
  const outcomes = await runHelper(sandbox, "validator", validator, cases, runOptions);
  if (convention) return outcomes.map((outcome) => convention.ruling(outcome) === true);
  if (outcomes.length > 0 && outcomes.every((outcome) => outcome.status !== "ok")) {
    await checkValidatorLoads(sandbox, validator, runOptions);
  }
  return outcomes.map((outcome) => booleanOf(outcome) === true);
}

function generatedInput(outcome: Outcome, stdio: boolean): Input[] {
  if (outcome.status !== "ok") return [];
  const seen = view(outcome.value === undefined ? (outcome.stdout ?? null) : outcome.value);
  if (stdio) return seen.kind === "str" ? [{ input: seen.value }] : [];
  return seen.kind === "list" || seen.kind === "tuple" ? [{ args: seen.items }] : [];
}

/** testlib seeds itself from all the arguments, so the seed comes last, where no option looks for it. */
function argvOf({ commands = [], flags = [] }: Program, seed: number): string[] {
  const command = commands[Math.abs(seed) % commands.length] ?? "";
  return [...command.split(/\s+/).filter(Boolean), ...flags, String(seed)];
}

/** One input for each seed on which the generator works. Throws if it works on none. */
export async function runGenerator(
  sandbox: Sandbox,
  generator: Program,
  seeds: number[],
  stdio: boolean,
  runOptions?: RunOptions,
): Promise<Input[]> {
  const cases = seeds.map((seed) =>
    conventionOf(generator) ? { input: "", argv: argvOf(generator, seed) } : { args: [seed] },
  );
  const outcomes = await runHelper(sandbox, "generator", generator, cases, runOptions);
  const inputs = outcomes.flatMap((outcome) => generatedInput(outcome, stdio));
  if (inputs.length === 0 && outcomes[0]) {
    if (!generator.commands && outcomes[0].stderr?.includes("Opts:")) {
      throw faultOf("generator", 'takes options, so give it commands, such as "-n 10"', outcomes[0]);
    }
    throw faultOf("generator", `gave no ${stdio ? "input text" : "list of arguments"}`, outcomes[0]);
  }
  return inputs;
}
