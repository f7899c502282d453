import { structuredPatch } from "diff";
import { stringifyJson } from "../../domain/json.js";
import { PROFILES } from "../../domain/languages/index.js";
import { isStdio, type Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import { pythonLiteral } from "../../domain/python-literal.js";
import { type Input, showInput, type Test } from "../../domain/test.js";
import type { ExtractContext } from "../../grade/extract-code.js";
import { cut, sizeOf } from "../answers.js";
import type { PoolSolution, Search } from "../search.js";

const MAX_EXAMPLES = 6;
const MAX_STATEMENT = 16_000;
const MAX_CODE = 8000;

/** The fence is longer than any run of backticks in the text. */
export function fenced(text: string, tag = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${tag}\n${text.trimEnd()}\n${fence}`;
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}\n(cut: ${text.length - length} more characters)` : text;
}

export function quoted(input: Input): string {
  return "input" in input ? cut(JSON.stringify(input.input)) : `[${cut(showInput(input))}]`;
}

export function showProgram({ code, language }: Program): string {
  return fenced(shortened(code, MAX_CODE), language);
}

/** A mutant of the reference that the prompt shows costs fewer tokens, and reads better, as a diff. */
export function showSuspect({ program, parent }: PoolSolution, reference: PoolSolution | undefined): string {
  if (!reference || parent !== reference.id) return showProgram(program);
  const { hunks } = structuredPatch("", "", reference.program.code, program.code, "", "", { context: 1 });
  return `The right solution, with this change:\n\n${fenced(hunks.flatMap((hunk) => hunk.lines).join("\n"), "diff")}`;
}

/** The given tests that prompts show: the first few, small ones before large. */
export function examplesOf(problem: Problem): Test[] {
  const original = problem.tests.filter((test) => !test.provenance?.round);
  const isLarge = (test: Test): number => Number(sizeOf(test) > 500);
  return (original.length ? original : problem.tests)
    .toSorted((a, b) => isLarge(a) - isLarge(b))
    .slice(0, MAX_EXAMPLES);
}

function showExample(test: Test, problem: Problem): string {
  if ("script" in test) return fenced(cut(test.script));
  if ("input" in test) return `Input:\n${fenced(cut(test.input))}\nOutput:\n${fenced(cut(test.output))}`;
  return fenced(`${problem.entry_point}(${cut(showInput(test))}) == ${cut(pythonLiteral(test.expected))}`);
}

/** Without words to go by, a model could only copy the reference. */
export function hasStatement(problem: Problem): boolean {
  return Boolean(problem.statement?.trim() || problem.prompt?.trim());
}

function showProblem(problem: Problem): string {
  const { statement = "", prompt = "", entry_point } = problem;
  // Many statements already end with the starter code.
  const showsPrompt = prompt.trim() && (statement.trim() === prompt.trim() || !statement.includes(prompt.trim()));
  return [
    "## Problem",
    statement.trim() !== prompt.trim() && shortened(statement.trim(), MAX_STATEMENT),
    showsPrompt && fenced(shortened(prompt.trim(), MAX_STATEMENT), problem.language ?? "python"),
    isStdio(problem)
      ? "A solution reads standard input and writes standard output."
      : `A solution defines ${entry_point ? `\`${entry_point}\`` : "what the examples use"}, and the tests call it.`,
    ...examplesOf(problem).map((test, at) => `### Example ${at + 1}\n\n${showExample(test, problem)}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** How to find a solution in a reply. Stdio solutions are asked for in Python, which needs no compile. */
export function solutionForm(problem: Problem): ExtractContext {
  const written = problem.language ?? problem.solutions.find(({ language }) => PROFILES[language].functions)?.language;
  const language = isStdio(problem) ? "python" : (written ?? "python");
  return { language, entryPoint: problem.entry_point, prompt: problem.prompt };
}

function inputFormat({ setup }: Search): string {
  const { problem, seeds } = setup;
  const sample = seeds
    .toSorted((a, b) => sizeOf(a) - sizeOf(b))
    .slice(0, 2)
    .filter((seed) => sizeOf(seed) < 300);
  const list = stringifyJson(sample.map((seed) => ("input" in seed ? seed.input : seed.args)));
  const meaning = isStdio(problem)
    ? "the whole of standard input as one string"
    : "the list of the arguments of one call";
  const tags = list.includes('"$')
    ? ' Write what JSON lacks as {"$tuple": [...]}, {"$set": [...]} or {"$dict": [[key, value], ...]}.'
    : "";
  return `It holds a list of inputs, each ${meaning}${sample.length ? `, like this: ${list}` : "."}${tags}`;
}

/** The slots that all prompts share. */
export function commonSlots(search: Search): Record<string, string> {
  const { problem, references } = search.setup;
  const stdio = isStdio(problem);
  const reference = references[0]?.program ?? problem.solutions.find(({ label }) => label === "correct");
  const caveat = search.setup.voting ? "(It passes the examples, but nothing else vouches for it.)\n\n" : "";
  return {
    problem: showProblem(problem),
    reference: reference ? caveat + showProgram(reference) : "None is known.",
    language: PROFILES[solutionForm(problem).language].title,
    input_format: inputFormat(search),
    input_meaning: stdio
      ? "An input is the whole of standard input, as one string."
      : "An input is the list of the arguments of one call, also where there is only one.",
    output_meaning: stdio ? "as the text of standard output" : "as the value that the call returns",
  };
}
