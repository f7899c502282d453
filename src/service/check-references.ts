import PQueue from "p-queue";
import { z } from "zod";
import { NearmissError } from "../domain/errors.js";
import type { TestResult } from "../domain/grading.js";
import { contentHash } from "../domain/hash.js";
import { PROFILES } from "../domain/languages/index.js";
import type { Problem } from "../domain/problem.js";
import type { Solution } from "../domain/program.js";
import { runSuite } from "../grade/grade-solution.js";
import type { Sandbox } from "../sandbox/run.js";
import { readProblem } from "../store/problems.js";
import type { Service } from "./service.js";

const REFERENCES_TRIED = 3;
const TESTS_SAMPLED = 30;

/** Why a problem's references fail its tests: the likely cause, which many problems may share, and what was seen. */
export const referenceFailureSchema = z.object({ cause: z.string(), detail: z.string() });
export type ReferenceFailure = z.infer<typeof referenceFailureSchema>;

export const sampleCheckSchema = z.object({
  /** Problems that have a reference. */
  with_reference: z.int(),
  sampled: z.int(),
  passed: z.int(),
  failures: z.array(referenceFailureSchema.extend({ id: z.string() })),
});

function wrongAnswerCause({ output = "", expected = "" }: TestResult): string {
  const [got = [], wanted = []] = [output, expected].map((text): string[] => text.match(/[^\s,[\](){}'"]+/g) ?? []);
  if (!expected) return "an assert of its tests fails";
  if (got.length === 0 || output === "None") return "it gives no answer, so it may work in place or on files";
  if (got.join() === wanted.join()) return "the answers differ only in type or layout";
  if (got.join().toLowerCase() === wanted.join().toLowerCase()) return "the answers differ only in letter case";
  const isNear = (token: string, at: number): boolean =>
    token === wanted[at] || Math.abs(Number(token) - Number(wanted[at])) <= 1e-3 * Math.max(1, Math.abs(Number(token)));
  if (got.length === wanted.length && /\d\.\d/.test(output + expected) && got.every(isNear))
    return "the answers need a tolerance";
  if (got.toSorted().join() === wanted.toSorted().join())
    return "the answers differ only in order, so it needs a checker";
  return "its answers differ, so it needs a checker, or the tests are wrong";
}

function causeOf(result: TestResult): string {
  const { verdict, error = "" } = result;
  const library = /No module named '([\w.]+)'|Cannot find module '([^']+)'/.exec(error);
  if (library) return `it needs the library ${library[1] ?? library[2]}, which is not installed`;
  if (verdict === "wrong_answer") return wrongAnswerCause(result);
  if (verdict === "compile_error") return "it does not compile, so it may be in another language or version";
  if (verdict !== "runtime_error") return `it exceeds the ${verdict.replace("_", " ")}`;
  if (/NameError|not defined|entry point/i.test(error)) return "a name is missing, so the entry point may be misread";
  return "it crashes, so its input may be misread";
}

function failureOf(result: TestResult, at: number): ReferenceFailure {
  const { verdict, expected, output, error } = result;
  const seen =
    expected && output !== undefined && !error
      ? `expected ${expected.slice(0, 60)}, got ${output.slice(0, 60)}`
      : error;
  const last = seen
    ?.trim()
    .split(error ? "\n" : "\0")
    .at(-1)
    ?.replace(/\s+/g, " ")
    .slice(0, 200);
  return { cause: causeOf(result), detail: `${verdict} on test ${at}${last ? `: ${last}` : ""}` };
}

/** Undefined if the problem has no reference, or one of its first few passes. Those that need no compiler go first. */
export async function referenceFailure(
  sandbox: Sandbox,
  problem: Problem,
  signal?: AbortSignal,
): Promise<ReferenceFailure | undefined> {
  const cost = ({ language }: Solution): number => Number(PROFILES[language].compiled);
  const references = problem.solutions.filter(({ label }) => label === "correct").sort((a, b) => cost(a) - cost(b));
  // The last is compiled if any is, in case the limits are too tight for the others.
  const tried = new Set([...references.slice(0, REFERENCES_TRIED - 1), ...references.slice(-1)]);
  let failure: ReferenceFailure | undefined;
  for (const reference of tried) {
    try {
      const options = { details: true, stop_at_first_failure: true };
      const results = await runSuite(sandbox, problem, reference, options, { priority: "evolve", signal });
      const at = results.findIndex(({ verdict }) => verdict !== "accepted");
      if (at < 0) return undefined;
      failure ??= failureOf(results[at] as TestResult, at);
    } catch (error) {
      if (!(error instanceof NearmissError)) throw error;
      failure ??= {
        cause: error.code === "checker_failed" ? "the checker fails" : "it could not be run",
        detail: error.message,
      };
    }
  }
  return failure;
}

/** The problems of an import that have a reference. Its sample is the same for the same ids, in any order. */
export class ReferenceSample {
  readonly ids = new Set<string>();
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  offer(id: string, solutions: Solution[]): void {
    // An id that was cut from a line would keep the whole line alive.
    if (solutions.some(({ label }) => label === "correct")) this.ids.add(structuredClone(id));
  }

  draw(): string[] {
    const ranked = this.#size > 0 ? [...this.ids].map((id) => contentHash(id).slice(0, 12) + id).sort() : [];
    return ranked.slice(0, this.#size).map((key) => key.slice(12));
  }
}

/** Runs the references of a sample on their first tests, which shows a misreading before anything is trained on it. */
export async function checkSample(
  { store, sandbox }: Service,
  dataset: string,
  sample: ReferenceSample,
  signal?: AbortSignal,
): Promise<z.infer<typeof sampleCheckSchema>> {
  const ids = sample.draw();
  const checks = ids.map((id) => async () => {
    const { problem } = await readProblem(store, { dataset, id }, "imported");
    const failure = await referenceFailure(
      sandbox,
      { ...problem, tests: problem.tests.slice(0, TESTS_SAMPLED) },
      signal,
    );
    return failure ? [{ id, ...failure }] : [];
  });
  // Two at a time, since a suite may be hundreds of megabytes.
  const failures = (await new PQueue({ concurrency: 2 }).addAll(checks)).flat();
  return { with_reference: sample.ids.size, sampled: ids.length, passed: ids.length - failures.length, failures };
}
