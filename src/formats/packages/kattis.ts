import { DEFAULT_TIME_MS, LIMITS } from "../../domain/limits.js";
import type { Program, Solution } from "../../domain/program.js";
import type { StdioTest } from "../../domain/test.js";
import type { Value } from "../../domain/value.js";
import { runChecker } from "../../grade/helper-programs.js";
import { limitsOf } from "../../grade/judge.js";
import { invalid } from "../containers/row.js";
import type { ReadContext } from "../format.js";
import { limitsWithin } from "../source-limits.js";
import { compareOf, givenTimeLimit, type KattisSettings, readSettings, validatorFlags } from "./kattis-settings.js";
import type { PackageFiles, PackageFormat } from "./package-files.js";
import { chooseValidator, programOf, programsUnder, submissionOf } from "./programs.js";

/** What Kattis gives a problem that names no limit. */
const DEFAULT_MEMORY_MB = 1024;
const TESTS_TIMED = 5;
const UNRUNNABLE_TYPES = ["interactive", "multi-pass", "submit-answer"];
const WRONG_FOLDER =
  /^(?:wrong_answer|time_limit(?:_exceeded)?|run_?time_error|rejected|partially_accepted|brute_force)$/;
/** What problem.yaml says of the problem's origin. */
const CREDITS = ["name", "source", "source_url", "license", "rights_owner", "author", "credits", "keywords"];

async function statementOf(files: PackageFiles): Promise<string | undefined> {
  const all = files.list(/^(?:problem_)?statement\/problem(?:\.[\w-]+)?\.(?:tex|md)$/);
  const text = await files.firstText(...all.filter((path) => /problem(?:\.en)?\.\w+$/.test(path)), ...all);
  // A jury's comments may give the solution away.
  return text?.replace(/^[ \t]*%.*\n/gm, "").trim();
}

async function testsOf(files: PackageFiles, context: ReadContext): Promise<StdioTest[]> {
  const tests: StdioTest[] = [];
  for (const path of files.list(/^data\/(?:sample|secret)\/.*\.in$/)) {
    const test = { input: await files.text(path), output: await files.text(path.replace(/in$/, "ans")) };
    const isSample = path.startsWith("data/sample/");
    // Groups of tests repeat the samples and each other.
    if (tests.some(({ input }) => input === test.input)) context.leaveOut("repeated tests");
    else tests.push(isSample ? { ...test, public: true } : test);
  }
  if (tests.length === 0) throw invalid("data: the package has no tests in data/sample or data/secret");
  return tests;
}

async function solutionsOf(files: PackageFiles, context: ReadContext): Promise<Solution[]> {
  const solutions: Solution[] = [];
  for (const paths of programsUnder(files, /^submissions\/[^/]+\//)) {
    const folder = paths[0]?.split("/")[1] ?? "";
    const label = folder === "accepted" ? "correct" : WRONG_FOLDER.test(folder) ? "wrong" : undefined;
    solutions.push(...(await submissionOf(files, paths, label, context)));
  }
  return solutions;
}

/** Without its output validator a problem would reject right answers, so one that does not work is an error. */
async function checkerOf(
  files: PackageFiles,
  settings: KattisSettings,
  flags: string[],
  tests: StdioTest[],
  { sandbox }: ReadContext,
): Promise<Program | undefined> {
  const own = files.list(/^output_validator\//);
  const isCustom = settings.validation.includes("custom");
  if (own.length === 0 && !isCustom) return undefined;
  const programs = own.length > 0 ? [own] : programsUnder(files, /^output_validators\//);
  const runnable = programs.filter((paths) => paths.some((path) => !/\.(?:h|hpp|md|txt)$/.test(path)));
  const headers = files.list(/^output_validators\/[^/]+\.h(?:pp)?$/);
  const program = runnable.length === 1 && (await programOf(files, runnable[0] as string[], headers));
  if (!program) throw invalid("output_validators: the package needs exactly one, in a language that can be run");
  const checker: Program = { ...program, convention: "kattis", ...(flags.length > 0 && { flags }) };
  const answers = tests.slice(0, 1).map((test) => ({ test, output: test.output, expected: test.output }));
  const [ruling = true] = sandbox
    ? await runChecker(sandbox, checker, answers, { priority: "evolve" }).catch((error) => {
        throw error.code === "checker_failed" ? invalid(`output_validators: ${error.message}`) : error;
      })
    : [];
  if (typeof ruling === "object") throw invalid(`output_validators: it fails on the first test: ${ruling.fault}`);
  return checker;
}

async function validatorsOf(files: PackageFiles): Promise<(Program | undefined)[]> {
  const headers = files.list(/^input_(?:format_)?validators\/[^/]+\.h(?:pp)?$/);
  const all = programsUnder(files, /^input_(?:format_)?validators\//).filter(([path = ""]) => !headers.includes(path));
  const programs = await Promise.all(all.map((paths) => programOf(files, paths, headers)));
  return programs.map((program) => program && { ...program, convention: "kattis" });
}

/**
 * A package that names no time limit leaves it to the judge, as a multiple of the slowest accepted submission's time.
 * It is rounded up to a power of two seconds, so that a second import is likely to find the same.
 */
async function measuredTimeLimit(
  settings: KattisSettings,
  tests: StdioTest[],
  solutions: Solution[],
  context: ReadContext,
): Promise<number> {
  const { limits, problem_format_version: version } = settings;
  const factor =
    limits?.time_multipliers?.ac_to_time_limit ?? limits?.time_multiplier ?? (/^legacy/.test(version) ? 5 : 2);
  const largest = tests.toSorted((a, b) => b.input.length - a.input.length).slice(0, TESTS_TIMED);
  const request = {
    cases: largest.map(({ input }) => ({ input })),
    limits: limitsOf({ time_limit_ms: LIMITS.timeMs / factor, memory_limit_mb: DEFAULT_MEMORY_MB }),
    maxTimeouts: 1,
  };
  const runs = solutions
    .filter(({ label }) => label === "correct")
    .map((program) => context.sandbox?.run({ ...request, program }, { priority: "evolve" }) ?? []);
  const outcomes = (await Promise.allSettled(runs)).flatMap((run) => (run.status === "fulfilled" ? run.value : []));
  const slowest = Math.max(0, ...outcomes.map(({ status, cpuMs }) => (status === "ok" ? cpuMs : 0)));
  context.adjust("time limits measured from the accepted submissions");
  return Math.max(DEFAULT_TIME_MS, 1000 * 2 ** Math.ceil(Math.log2((factor * slowest) / 1000)));
}

/** The problem package format of Kattis, DOMjudge and the ICPC, in its legacy and later versions. */
export const kattis: PackageFormat = {
  name: "kattis",
  async read(files, context) {
    const settings = await readSettings(files);
    const type = UNRUNNABLE_TYPES.find((name) => [...settings.type, ...settings.validation].includes(name));
    if (type) throw invalid(`problem.yaml: ${type} problems cannot be run`);
    if (files.list(/^include\//).length > 0) throw invalid("include: files that join each submission cannot be run");
    if (settings.type.includes("scoring")) context.adjust("scoring problems whose tests now count alike");
    const [tests, solutions] = [await testsOf(files, context), await solutionsOf(files, context)];
    const flags = await validatorFlags(files, settings);
    const checker = await checkerOf(files, settings, flags, tests, context);
    const seconds = await givenTimeLimit(files, settings);
    const timeMs = seconds ? seconds * 1000 : await measuredTimeLimit(settings, tests, solutions, context);
    const credits = Object.entries(settings).filter(([key, value]) => CREDITS.includes(key) && value !== null);
    return {
      id: files.id || undefined,
      statement: await statementOf(files),
      tests,
      solutions,
      checker,
      compare: checker ? undefined : compareOf(flags, context),
      validator: await chooseValidator(await validatorsOf(files), tests, context),
      ...limitsWithin(timeMs, settings.limits?.memory ?? DEFAULT_MEMORY_MB, context),
      extra: credits.length > 0 ? Object.fromEntries(credits as [string, Value][]) : undefined,
    };
  },
};
