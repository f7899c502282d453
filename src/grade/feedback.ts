import type { TestResult } from "../domain/grading.js";
import type { Suite } from "../domain/problem.js";
import type { Test } from "../domain/test.js";
import type { Verdict } from "../domain/verdict.js";
import { limitsOf } from "./judge.js";

const FAILURES_SHOWN = 3;
/** A turn's feedback is paid for in tokens. */
const FIELD_CHARACTERS = 500;

function field(label: string, text: string | undefined): string[] {
  if (text === undefined) return [];
  const shown = text.length > FIELD_CHARACTERS ? `${text.slice(0, FIELD_CHARACTERS)}...` : text;
  // The round trip mends a character that was cut in half, which a tokenizer would refuse.
  return [`${label}:\n${Buffer.from(shown).toString().trimEnd() || "(empty)"}`];
}

/** The last lines of an error say most, as a traceback ends with its cause. */
function endOf(error: string | undefined): string | undefined {
  const cut = error && error.length > FIELD_CHARACTERS;
  return cut ? `...${error.slice(3 - FIELD_CHARACTERS)}` : error;
}

function nameOf(verdict: Verdict, suite: Suite): string {
  const { cpuMs, memoryMb } = limitsOf(suite);
  if (verdict === "time_limit") return `over the time limit of ${cpuMs} ms`;
  if (verdict === "memory_limit") return `over the memory limit of ${memoryMb} MB`;
  return verdict === "output_limit" ? "too much output" : verdict.replace("_", " ");
}

function describeFailure(suite: Suite, result: TestResult, at: number): string {
  const test = suite.tests[at] as Test;
  const given = "args" in test ? field("Call", `${suite.entry_point}(${result.input})`) : undefined;
  return [
    `Test ${at + 1}: ${nameOf(result.verdict, suite)}`,
    ...(given ?? field("script" in test ? "Test" : "Input", result.input)),
    ...field(suite.checker ? "One right answer" : "Expected", result.expected),
    ...field("Got", result.verdict === "wrong_answer" ? result.output : result.output || undefined),
    ...field("Error", endOf(result.error)),
  ].join("\n");
}

/** Text for a policy's next turn. The suite holds only public tests, and the results have their details. */
export function feedbackOf(suite: Suite, results: TestResult[]): string {
  const [first] = results;
  if (first?.verdict === "no_code") return "No code was found. Give the whole program in one fenced code block.";
  if (first?.verdict === "compile_error") return field("The code does not compile", first.error ?? "").join();
  const passed = results.filter(({ verdict }) => verdict === "accepted").length;
  const failures = [...results.entries()].filter(([, { verdict }]) => verdict !== "accepted" && verdict !== "skipped");
  const shown = failures.slice(0, FAILURES_SHOWN).map(([at, result]) => describeFailure(suite, result, at));
  return [`Public tests passed: ${passed} of ${results.length}.`, ...shown].join("\n\n");
}
