import { isPython } from "../domain/languages/index.js";
import { isStdio, type Problem } from "../domain/problem.js";
import type { Solution } from "../domain/program.js";
import { isOverlongInt, MAX_INT_DIGITS, pythonArguments, pythonLiteral } from "../domain/python-literal.js";
import type { Allowance, CallTest, Test } from "../domain/test.js";
import { contains, float, toNumber, type Value, type View, view } from "../domain/value.js";
import { DEFAULT_CALL_TOLERANCE } from "../grade/compare-values.js";
import { definedName } from "../grade/definitions.js";
import { withPrompt } from "../grade/prompt.js";
import { definedNames, STRING_OR_COMMENT } from "./entry-point.js";
import { refuseChecker } from "./expressible.js";
import { Inexpressible, type WriteContext } from "./format.js";
import { withImports } from "./python-imports.js";
import { selfRunning } from "./self-running.js";

// A suite as code that plain Python runs after the solution, with the verdicts that nearmiss would give.

const SOLUTION_IMPORT = /^([ \t]*)from solution import (\([^)]*\)|.*)\n?/gm;

/** How Python code reaches the entry point. */
export function calleeOf({ entry_point, prompt, solutions }: Problem): string | undefined {
  const shape = prompt ?? solutions.find(({ label }) => label === "correct")?.code ?? "";
  const isMethod =
    /^class Solution\b/m.test(shape) && !shape.split("\n").some((line) => line.startsWith(`def ${entry_point}(`));
  return entry_point && isMethod && entry_point !== "Solution" ? `Solution().${entry_point}` : entry_point;
}

function pythonReferences({ solutions }: Problem): Solution[] {
  return solutions.filter(({ label, language }) => label === "correct" && isPython(language));
}

/** The first Python references, with the imports that nearmiss would have lent them. */
export function referencesOf(problem: Problem, most: number): string[] {
  return pythonReferences(problem)
    .slice(0, most)
    .map((reference) =>
      withImports(
        reference.code.startsWith(problem.prompt ?? "") ? reference.code : withPrompt(reference, problem).code,
      ),
    );
}

/** The names that the tests expect of a solution, which no import may stand in for. */
export function solutionNames(problem: Problem): string[] {
  const imported = problem.tests.flatMap((test) =>
    "script" in test
      ? [...test.script.matchAll(SOLUTION_IMPORT)].flatMap((match) => match[2]?.match(/\w+/g) ?? [])
      : [],
  );
  const lines = pythonReferences(problem)[0]?.code.split("\n") ?? [];
  const defined = lines.flatMap(
    (line) => (/^(?:async def|def|class) /.test(line) && definedName(line, "python")) || [],
  );
  return [...new Set([problem.entry_point ?? [], imported, defined].flat())];
}

/** The prompt's imports and helpers, if some script uses one of those helpers. */
export function helpersOf(problem: Problem): string {
  const prelude = withPrompt({ language: "python", code: "" }, problem).code.trim();
  const names = [...definedNames(prelude)];
  const used = problem.tests.some((test) => "script" in test && names.some((name) => test.script.includes(name)));
  return used ? prelude : "";
}

/** One expression, so that it needs no set-up: floats get the tolerance, and `sequence` says what equals a list. */
function sameFunction(tolerance: number, sequence: string): string {
  const near = `isinstance(a, (int, float)) and abs(b) != float("inf") and abs(a - b) <= ${tolerance} * max(1, abs(b))`;
  return [
    `(_same := lambda a, b: (a == b or a != a and b != b or ${near}) if isinstance(b, float)`,
    `else isinstance(a, ${sequence}) and len(a) == len(b) and all(map(_same, a, b)) if isinstance(b, (list, tuple))`,
    "else isinstance(a, dict) and a.keys() == b.keys() and all(_same(a[k], b[k]) for k in b) if isinstance(b, dict)",
    "else a == b)",
  ].join(" ");
}

function isSequence({ kind }: View): boolean {
  return kind === "list" || kind === "tuple";
}

function isUnwritable(seen: View): boolean {
  return seen.kind === "object" || isOverlongInt(seen);
}

/** Code for a result less all that its test lets differ. Items are sorted by their text, as they may be of any type. */
function relaxed(code: string, expected: Value, { any_order, any_inner_order, repeats }: Allowance): string {
  const seen = view(expected);
  if (!("items" in seen) && !(seen.kind === "str" && any_order)) return code;
  const nested = "items" in seen && seen.items.some((item) => "items" in view(item));
  const row = any_inner_order ? "sorted(_x, key=repr)" : "list(_x)";
  const rows = nested ? `[${row} if isinstance(_x, (list, tuple, set, frozenset)) else _x for _x in ${code}]` : code;
  if (!any_order) return rows;
  return `sorted(${repeats ? `{repr(_y): _y for _y in ${rows}}.values()` : rows}, key=repr)`;
}

function lenientAssert(call: string, expected: Value, allow: Allowance, givenTolerance?: number): string {
  if (allow.truthy && typeof expected === "boolean") return `assert ${expected ? "" : "not "}${call}`;
  const number = allow.tolerance ? toNumber(expected) : undefined;
  const wanted = number === undefined ? expected : float(number);
  const sides = [call, pythonLiteral(wanted)].map((code) => relaxed(code, wanted, allow));
  const tolerance = allow.tolerance ?? givenTolerance ?? DEFAULT_CALL_TOLERANCE;
  const plain = allow.any_order && !contains(wanted, ({ kind }) => kind === "float");
  return `assert ${plain ? sides.join(" == ") : `${sameFunction(tolerance, "(list, tuple)")}(${sides.join(", ")})`}`;
}

function refuseUnwritable(value: Value): void {
  if (contains(value, isUnwritable)) {
    throw new Inexpressible(`a value has no Python literal, such as an integer of over ${MAX_INT_DIGITS} digits`);
  }
}

/** An assert that the expression `call` gives a test's answer. */
export function assertAnswer(call: string, test: CallTest, givenTolerance?: number): string {
  const { args, kwargs, expected, match } = test;
  refuseUnwritable([args, expected, Object.values(kwargs ?? {})]);
  if (test.allow) return lenientAssert(call, expected, test.allow, givenTolerance);
  const literal = pythonLiteral(expected);
  const tolerance = match === "python" ? 0 : (givenTolerance ?? DEFAULT_CALL_TOLERANCE);
  const inexact = contains(expected, (seen) => seen.kind === "float" && (tolerance > 0 || Number.isNaN(seen.value)));
  if (!inexact && (match || !contains(expected, isSequence))) return `assert ${call} == ${literal}`;

  const number = toNumber(expected);
  if (number !== undefined && Number.isFinite(number)) {
    return `assert abs(${call} - ${literal}) <= ${tolerance * Math.max(1, Math.abs(number))}`;
  }
  const seen = view(expected);
  if (!inexact && "items" in seen && isSequence(seen) && !seen.items.some((item) => contains(item, isSequence))) {
    return `assert ${call} in (${pythonLiteral(seen.items)}, ${pythonLiteral({ $tuple: seen.items })})`;
  }
  return `assert ${sameFunction(tolerance, match ? "type(b)" : "(list, tuple)")}(${call}, ${literal})`;
}

/** Takes a script out of the `check` function that HumanEval wraps it in, where that is safe. */
function withoutCheck(script: string): string {
  const [, before = "", indent, body] =
    /^((?:.*\n)*?)def check\(candidate\):\n(?=([ \t]+))((?:[ \t].*\n|\n)+)check\(candidate\)\s*$/.exec(script) ?? [];
  if (!body || /"""|'''|\\\n|\b(?:return|nonlocal)\b/.test(body)) return script;
  const lines = body.trimEnd().split("\n");
  return (
    before + lines.map((line) => (line.startsWith(indent as string) ? line.slice(indent?.length) : line)).join("\n")
  );
}

/** The solution is no module here: its names are simply in scope. */
function withoutSolutionModule(script: string): string {
  return script
    .replace(SOLUTION_IMPORT, (_, indent: string, names: string) => {
      const aliases = [...names.matchAll(/(\w+) +as +(\w+)/g)].map(([, name, alias]) => `${alias} = ${name}`);
      return aliases.length > 0 || indent ? `${indent}${aliases.join("; ") || "pass"}\n` : "";
    })
    .replace(/^([ \t]*)import solution(?: as (\w+))?$/gm, (_, indent: string, alias = "solution") => {
      return `${indent}${alias} = __import__("types").SimpleNamespace(**globals())`;
    });
}

function scriptOf(given: string, entryPoint: string | undefined, callee: string | undefined, taken: string[]): string {
  const script = withImports(withoutSolutionModule(withoutCheck(selfRunning(given))).trim(), taken);
  if (!callee) return script;
  const bound = callee.startsWith("Solution()") && !script.includes("Solution(") ? `${entryPoint} = ${callee}\n` : "";
  const mentions = (name: string): boolean =>
    script
      .replace(STRING_OR_COMMENT, "")
      .split(/[^\w.]+/)
      .includes(name);
  const head = entryPoint && mentions(entryPoint) ? bound : "";
  if (callee === "candidate" || !mentions("candidate")) return head + script;
  if (!/^assert\b[^\n]*$/.test(script) || /\b[fF]r?["']/.test(script)) return `${head}candidate = ${callee}\n${script}`;
  const name = new RegExp(`${STRING_OR_COMMENT.source}|(?<![\\w.])candidate\\b`, "g");
  return head + script.replace(name, (found) => (found === "candidate" ? callee : found));
}

/** The parts of a script cannot run apart, so it stands once for all of them, and is public only if they all are. */
export function writtenTests({ tests }: Problem): Test[] {
  const whole = new Map<Test | string, Test>();
  for (const test of tests) {
    const key = "script" in test && test.part ? test.script : test;
    if (!whole.has(key) || !test.public) whole.set(key, test);
  }
  return [...whole.values()];
}

/** A piece of code for each test, which reaches the entry point as `callee`. It counts on the prompt's helpers. */
export function pythonTests(problem: Problem, callee: string | undefined): string[] {
  refuseChecker(problem);
  if (isStdio(problem)) throw new Inexpressible("the format holds only call and script tests");
  if (!isPython(problem.language)) throw new Inexpressible("the format holds only Python tests");
  const taken = solutionNames(problem);
  const assertOf = (test: CallTest): string =>
    assertAnswer(`${callee}(${pythonArguments(test.args, test.kwargs)})`, test, problem.compare?.float_tolerance);
  return writtenTests(problem).map((test) =>
    "script" in test ? scriptOf(test.script, problem.entry_point, callee, taken) : assertOf(test as CallTest),
  );
}

/** The same for formats with no place for set-up, so each script brings the helpers. */
export function standaloneTests(problem: Problem, context: WriteContext): string[] {
  const helpers = helpersOf(problem);
  const names = [...definedNames(helpers)];
  const tests = pythonTests(problem, calleeOf(problem)).map((code) =>
    names.some((name) => code.includes(name)) ? `${helpers}\n\n${code}` : code,
  );
  context.wrote({ setup: "", tests });
  return tests;
}
