import { NearmissError } from "../domain/errors.js";
import { isPython, PROFILES } from "../domain/languages/index.js";
import { LIMITS } from "../domain/limits.js";
import { type Compare, type InlineProblem, isStdio } from "../domain/problem.js";
import type { Language } from "../domain/program.js";
import type { Test } from "../domain/test.js";
import type { Sandbox } from "../sandbox/run.js";
import { checkedSplit } from "./scripts/check-split.js";
import { LENT_NAME, TESTED_BUILTIN } from "./scripts/runtime-names.js";
import { splitInTurn } from "./scripts/split-in-turn.js";
import type { ScriptContext, Split } from "./scripts/split-script.js";
import { compareFromStatement } from "./statement-compare.js";
import { parses } from "./syntax-tree.js";

const MB = 1024 * 1024;
const JAVASCRIPT_SIGN = /\bconsole\.assert\(|===|\bassert\.\w+\(|\brequire\(|\bthrow new |^(?:const|let) |\)\.to[A-Z]/m;

function bytesOf(test: Test): number {
  if ("input" in test) return Buffer.byteLength(test.input) + Buffer.byteLength(test.output);
  return Buffer.byteLength("script" in test ? test.script : JSON.stringify([test.args, test.kwargs, test.expected]));
}

function checkSizes(tests: Test[]): void {
  const refuse = (what: string): never => {
    throw new NearmissError("too_large", what);
  };
  if (tests.length > LIMITS.testsPerSuite) refuse(`tests: a suite may have at most ${LIMITS.testsPerSuite} tests`);
  let total = 0;
  tests.forEach((test, at) => {
    const bytes = bytesOf(test);
    total += bytes;
    if (bytes > LIMITS.testBytes) refuse(`tests[${at}]: a test may be at most ${LIMITS.testBytes / MB} MB`);
    if (total > LIMITS.suiteBytes) refuse(`tests: a suite may be at most ${LIMITS.suiteBytes / MB} MB`);
  });
}

/** The language of the scripts. JavaScript is recognised where the problem does not say. */
async function scriptLanguage(problem: InlineProblem, scripts: string[]): Promise<Language> {
  const { functions, title } = PROFILES[problem.language ?? "python"];
  if (!functions) throw new NearmissError("invalid_input", `language: scripts cannot be ${title}`);
  const sample = problem.language ? undefined : scripts.find((it) => it.length < MB && JAVASCRIPT_SIGN.test(it));
  const isJavaScript = sample && (await parses("javascript", sample));
  return problem.language ?? (isJavaScript ? "javascript" : "python");
}

async function splitTests(
  tests: Test[],
  splitOne: (script: string) => Promise<Split>,
): Promise<{ tests: Test[]; used: Set<string> }> {
  const result = { tests: [] as Test[], used: new Set<string>() };
  for (const [at, test] of tests.entries()) {
    if (!("script" in test) || test.part !== undefined) {
      if ("script" in test && !test.parts?.includes(test.part ?? "")) {
        throw new NearmissError("invalid_input", `tests[${at}].part: not one of its parts`);
      }
      result.tests.push(test);
      continue;
    }
    const { script, parts: _parts, ...notes } = test;
    const split: Split = await splitOne(script).catch((error: unknown) => {
      throw error instanceof NearmissError
        ? new NearmissError(error.code, `tests[${at}].script: ${error.message}`)
        : error;
    });
    for (const piece of split.tests) result.tests.push({ ...piece, ...notes });
    for (const name of split.used) result.used.add(name);
  }
  return result;
}

async function withSplitScripts<P extends InlineProblem>(problem: P, sandbox?: Sandbox): Promise<P> {
  const scripts = problem.tests.flatMap((test) => ("script" in test ? test.script : []));
  if (scripts.length === 0) return problem;
  const language = await scriptLanguage(problem, scripts);
  const { prompt, entry_point: entryPoint, checker } = problem;
  const context: ScriptContext = { language, entryPoint, prompt, split: checker && "no_calls" };
  const { tests, used } = await splitTests(problem.tests, (script) =>
    sandbox ? checkedSplit(sandbox, problem, script, context) : splitInTurn(script, context),
  );
  const candidates = [...used].filter((name) => used.size === 1 || !LENT_NAME.test(name));
  const [only = ""] = candidates;
  const hasParts = problem.tests.some((test) => "part" in test);
  if (
    !entryPoint &&
    !hasParts &&
    candidates.length === 1 &&
    !/^(?:candidate|[sS]olution|eval|exec|globals|getattr)$/.test(only)
  ) {
    return withSplitScripts({ ...problem, entry_point: only }, sandbox);
  }
  if (
    !entryPoint &&
    (used.has("candidate") || tests.some((test) => "script" in test && /\(candidate\)$/.test(test.script)))
  ) {
    throw new NearmissError("invalid_input", "entry_point: missing (the scripts call it as candidate)");
  }
  const builtin = !entryPoint && tests.length === 0 ? TESTED_BUILTIN.exec(scripts.join("\n"))?.[1] : undefined;
  if (builtin) return withSplitScripts({ ...problem, entry_point: builtin }, sandbox);
  if (tests.length === 0) throw new NearmissError("invalid_input", "tests: no assert involves the solution");
  checkSizes(tests);
  return isPython(language) ? { ...problem, tests } : { ...problem, language, tests };
}

/** What the problem sets wins over what its statement says. */
function resolvedCompare(problem: InlineProblem): Compare | undefined {
  const { statement, compare, checker } = problem;
  if (!statement || checker || compare?.mode === "exact") return compare;
  const named = compareFromStatement(statement);
  const tolerance = compare?.float_tolerance ?? named.float_tolerance;
  const ignoreCase = compare?.ignore_case ?? (isStdio(problem) ? named.ignore_case : undefined);
  const absolute = compare?.absolute ?? (compare?.float_tolerance === undefined ? named.absolute : undefined);
  if (tolerance === compare?.float_tolerance && ignoreCase === compare?.ignore_case) return compare;
  return {
    ...(compare?.mode && { mode: compare.mode }),
    ...(tolerance !== undefined && { float_tolerance: tolerance }),
    ...(absolute !== undefined && { absolute }),
    ...(ignoreCase !== undefined && { ignore_case: ignoreCase }),
  };
}

/**
 * Makes a problem ready to grade: checks its limits, splits its scripts and reads its statement's tolerance.
 * With a sandbox, each split is checked by running it. Preparing it again changes nothing. Errors name the field.
 */
export async function prepareProblem<P extends InlineProblem>(problem: P, sandbox?: Sandbox): Promise<P> {
  checkSizes(problem.tests);
  if (!problem.entry_point && problem.tests.some((test) => "args" in test)) {
    throw new NearmissError("invalid_input", "entry_point: missing (call tests need one)");
  }
  if (problem.interpreter && !isStdio(problem)) {
    throw new NearmissError("invalid_input", `interpreter: ${problem.interpreter} runs only stdio problems`);
  }
  for (const role of ["checker", "validator", "generator"] as const) {
    const { functions, title } = PROFILES[problem[role]?.language ?? "python"];
    if (!functions && !isStdio(problem)) {
      throw new NearmissError("invalid_input", `${role}: a ${title} ${role} works only on stdio problems`);
    }
  }
  const prepared = await withSplitScripts(problem, sandbox);
  const compare = resolvedCompare(problem);
  return compare ? { ...prepared, compare } : prepared;
}
