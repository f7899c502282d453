import { isOverlongInt, pythonLiteral } from "../domain/python-literal.js";
import { type Input, inputOf, type ScriptTest, showInput, type Test } from "../domain/test.js";
import { contains, type Value, view } from "../domain/value.js";
import type { Outcome } from "../sandbox/run.js";

const SHOWN_CHARACTERS = 600;
/** Beyond this a new test's answer costs more to store and compare than it is worth. */
const MAX_ANSWER_CHARACTERS = 20_000;

export function cut(text: string): string {
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}… (${text.length} characters)` : text;
}

export function keyOf(input: Input | ScriptTest): string {
  if ("script" in input) return showInput(input);
  return "input" in input ? input.input.trimEnd() : JSON.stringify(inputOf(input));
}

export function sizeOf(input: Input | ScriptTest): number {
  return showInput(input).length;
}

export function showOutcome(outcome: Outcome): string {
  if (outcome.status !== "ok") return cut([outcome.status, outcome.error].filter(Boolean).join(": "));
  return cut(outcome.value === undefined ? (outcome.stdout ?? "") : pythonLiteral(outcome.value));
}

export function showExpected(test: Test): string {
  if ("script" in test) return "the script passes";
  return cut("input" in test ? test.output : pythonLiteral(test.expected));
}

/** The same for outcomes that are exactly alike. */
export function answerKey(outcome: Outcome): string {
  return outcome.value === undefined ? (outcome.stdout ?? "").trimEnd() : JSON.stringify(outcome.value);
}

/** The same for tests that expect exactly the same answer. A script has none. */
export function expectedKey(test: Test): string | undefined {
  if ("script" in test) return undefined;
  return "input" in test ? test.output.trim() : JSON.stringify(test.expected);
}

/** Whether a test could expect this: plain, finite data of a modest size. */
export function isUsable(outcome: Outcome, large: boolean): boolean {
  if (outcome.status !== "ok") return false;
  const key = answerKey(outcome);
  if (!large && key.length > MAX_ANSWER_CHARACTERS) return false;
  if (outcome.value === undefined) return !/\b(?:nan|inf)\b|\ufffd/.test(key);
  if (!key.includes('"$')) return true;
  return !contains(
    outcome.value,
    (seen) => seen.kind === "object" || isOverlongInt(seen) || (seen.kind === "float" && !Number.isFinite(seen.value)),
  );
}

function magnitude(text: string): string {
  const digits = text.replace(/^-|\..*/g, "").length;
  return /^-?[012]$/.test(text) ? text : `${text.startsWith("-") ? "-" : ""}${Math.ceil(Math.log2(digits + 1))}d`;
}

function valueClass(value: Value): string {
  const seen = view(value);
  if (seen.kind === "int" || seen.kind === "float") return magnitude(String(seen.value));
  if (seen.kind === "bool") return String(seen.value);
  if (seen.kind === "str") return `${Math.min(seen.value.length, 4)} characters`;
  if (seen.kind === "dict") return `${Math.min(seen.entries.length, 3)} keys`;
  return "items" in seen ? `${Math.min(seen.items.length, 3)} items` : seen.kind;
}

/** A coarse class of a test's answer, so that rare answers get their share of breeding and of the suite. */
export function answerClass(test: Test): string {
  if ("script" in test) return "script";
  if ("args" in test) return valueClass(test.expected);
  const tokens = test.output.slice(0, 200).trim().split(/\s+/);
  const shown = tokens.slice(0, 2).map((token) => (/^-?[\d.]+$/.test(token) ? magnitude(token) : token.slice(0, 1)));
  return `${shown.join(" ")}${tokens.length > 2 ? " …" : ""}`;
}

/** The broad type of an answer. One that no given test has hints that the input is outside the problem. */
export function answerType(test: Test): string | undefined {
  if ("script" in test) return undefined;
  if ("input" in test) return test.output.trim() ? "text" : "nothing";
  const { kind } = view(test.expected);
  return kind === "int" || kind === "float" || kind === "bool" ? "a number" : kind;
}
