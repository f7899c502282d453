import type { TestResult } from "../domain/grading.js";
import { PROFILES } from "../domain/languages/index.js";
import { LIMITS } from "../domain/limits.js";
import type { Suite } from "../domain/problem.js";
import type { Program } from "../domain/program.js";
import type { Verdict } from "../domain/verdict.js";
import type { Outcome, RunOptions, Sandbox } from "../sandbox/run.js";
import { caseOf, limitsOf } from "./judge.js";

/** Marking lines slows a program down, so it is done in a run of its own, which decides no verdict. */
const SLOWDOWN = 5;
/** A test that broke a limit would be killed before it could report, so it is stopped after this many steps. */
const FUEL = 200_000;
const KILLED: Verdict[] = ["time_limit", "memory_limit", "output_limit"];

/** The lines of the program that some test runs, counted from 1. Undefined where a run does not tell. */
export async function executedLines(
  sandbox: Sandbox,
  suite: Suite,
  program: Program,
  results: TestResult[],
  runOptions?: RunOptions,
): Promise<number[] | undefined> {
  if (results[0]?.verdict === "compile_error") return [];
  if (!PROFILES[program.language].countsSteps) return undefined;
  const own = limitsOf(suite);
  const limits = { ...own, cpuMs: Math.min(SLOWDOWN * own.cpuMs, LIMITS.timeMs) };

  async function run(wanted: (verdict: Verdict) => boolean, fuel?: number): Promise<Outcome[]> {
    const cases = suite.tests.filter((_, at) => wanted((results[at] as TestResult).verdict)).map(caseOf);
    if (cases.length === 0) return [];
    const settings = { program, entryPoint: suite.entry_point, prompt: suite.prompt, limits };
    return sandbox.run({ ...settings, cases, probe: { lines: true, fuel } }, runOptions);
  }

  const outcomes = [
    ...(await run((verdict) => verdict !== "skipped" && !KILLED.includes(verdict))),
    ...(await run((verdict) => KILLED.includes(verdict), FUEL)),
  ];
  if (outcomes.some(({ coverage }) => !coverage)) return undefined;
  return [...new Set(outcomes.flatMap(({ coverage = [] }) => coverage))].sort((one, other) => one - other);
}

/** The same lines, counted in a text that ends as the program does and lacks what was put before it. */
export function linesWithin(lines: number[], program: string, tail: string): number[] {
  const count = (text: string): number => text.trimEnd().split("\n").length;
  const [all, kept] = [count(program), count(tail)];
  return lines.map((line) => line - all + kept).filter((line) => line >= 1 && line <= kept);
}
