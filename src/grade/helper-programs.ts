import { type ErrorCode, NearmissError } from "../domain/errors.js";
import { PROFILES } from "../domain/languages/index.js";
import { DEFAULT_OUTPUT_BYTES } from "../domain/limits.js";
import type { Program } from "../domain/program.js";
import type { Input } from "../domain/test.js";
import { type Value, view } from "../domain/value.js";
import type { Case, Limits, Outcome, RunOptions, Sandbox } from "../sandbox/run.js";
import { showValue } from "./show.js";

const HELPER_LIMITS: Limits = { cpuMs: 10_000, memoryMb: 1024, outputBytes: DEFAULT_OUTPUT_BYTES };
const MAX_TIMEOUTS = 3;

const ROLES = {
  checker: { entryPoint: "check", fault: "checker_failed" },
  validator: { entryPoint: "validate", fault: "invalid_input" },
  generator: { entryPoint: "generate", fault: "invalid_input" },
} as const satisfies Record<string, { entryPoint: string; fault: ErrorCode }>;
type Role = keyof typeof ROLES;

/** testlib's exit codes for a wrong answer, a wrong format, extra output, partial credit and an early end. */
const TESTLIB_REJECTIONS = [1, 2, 4, 7, 8];

/** What a checker is asked about. */
export interface Answer {
  test: Input;
  output: Value;
  expected: Value;
}

/** A checker's decision, or why it gave none. */
export type Ruling = boolean | { fault: string };

function followsTestlib({ language }: Program): boolean {
  return !PROFILES[language].functions;
}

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
  const style = followsTestlib(program) ? { stderr: true } : { entryPoint: ROLES[role].entryPoint };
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
  throw new NearmissError("invalid_input", `a compiled ${role} works only on stdio problems`);
}

function booleanOf(outcome: Outcome): boolean | undefined {
  if (outcome.status !== "ok") return undefined;
  if (outcome.value === true || outcome.value === 1) return true;
  return outcome.value === false || outcome.value === 0 ? false : undefined;
}

function testlibCase({ test, output, expected }: Answer): Case {
  const texts = Object.entries({ "input.txt": argumentOf(test), "output.txt": output, "answer.txt": expected });
  const files = texts.map(([name, text]) => [name, Buffer.from(textOf(text, "checker")).toString("base64")]);
  return { input: "", argv: texts.map(([name]) => name), files: Object.fromEntries(files) };
}

/** Asks a checker about each answer, in one run. Throws `checker_failed` if it does not compile. */
export async function runChecker(
  sandbox: Sandbox,
  checker: Program,
  answers: Answer[],
  runOptions?: RunOptions,
): Promise<Ruling[]> {
  const testlib = followsTestlib(checker);
  const cases = answers.map((answer) =>
    testlib ? testlibCase(answer) : { args: [argumentOf(answer.test), answer.output, answer.expected] },
  );
  return (await runHelper(sandbox, "checker", checker, cases, runOptions)).map((outcome) => {
    if (testlib && outcome.status === "ok") return true;
    if (testlib && TESTLIB_REJECTIONS.includes(outcome.exitCode ?? 0)) return false;
    return booleanOf(outcome) ?? { fault: reasonOf(outcome) };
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
  const testlib = followsTestlib(validator);
  const cases = inputs.map(argumentOf).map((it) => (testlib ? { input: textOf(it, "validator") } : { args: [it] }));
  const outcomes = await runHelper(sandbox, "validator", validator, cases, runOptions);
  if (testlib) return outcomes.map((outcome) => outcome.status === "ok");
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

/** One input for each seed on which the generator works. Throws if it works on none. */
export async function runGenerator(
  sandbox: Sandbox,
  generator: Program,
  seeds: number[],
  stdio: boolean,
  runOptions?: RunOptions,
): Promise<Input[]> {
  const cases = seeds.map((seed) =>
    followsTestlib(generator) ? { input: "", argv: [String(seed)] } : { args: [seed] },
  );
  const outcomes = await runHelper(sandbox, "generator", generator, cases, runOptions);
  const inputs = outcomes.flatMap((outcome) => generatedInput(outcome, stdio));
  if (inputs.length === 0 && outcomes[0]) {
    throw faultOf("generator", `gave no ${stdio ? "input text" : "list of arguments"}`, outcomes[0]);
  }
  return inputs;
}
