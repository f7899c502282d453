import { type Value, view } from "../../domain/value.js";
import type { Answer } from "../../grade/helper-programs.js";

const NONSENSE = "@#? ?#@";
const MAX_SOURCES = 20;

function distinct(answers: Answer[]): Answer[] {
  return [...new Map(answers.map((answer) => [JSON.stringify(answer.test), answer])).values()].slice(0, MAX_SOURCES);
}

/** Answers that no problem accepts: nothing where something is due, nonsense, and a right answer with nonsense after. */
export function plainlyWrongAnswers(right: Answer[]): Answer[] {
  return distinct(right).flatMap((answer): Answer[] => {
    const { test, expected } = answer;
    if (!("input" in test)) return [{ ...answer, output: { [NONSENSE]: NONSENSE } }];
    const text = String(expected).trim();
    const outputs = text ? ["", `${NONSENSE}\n`, `${text}\n${NONSENSE}\n`] : [`${NONSENSE}\n`];
    return outputs.map((output) => ({ ...answer, output }));
  });
}

function nudged(value: Value): Value {
  const seen = view(value);
  if (typeof value === "string") return value.replace(/\d+(?=\D*$)/, (digits) => String(BigInt(digits) + 1n));
  if (typeof value === "number") return value + 1;
  if (seen.kind === "bool") return !seen.value;
  return seen.kind === "list" && seen.items.length ? seen.items.with(-1, nudged(seen.items.at(-1) ?? null)) : value;
}

/** Well-formed answers that are mostly wrong: the last number moved by one, and the answer to another input. */
export function alteredAnswers(right: Answer[]): Answer[] {
  const answers = distinct(right);
  return answers.flatMap((answer, at) => {
    const next = answers[(at + 1) % answers.length] ?? answer;
    return [nudged(answer.expected), next.expected].map((output) => ({ ...answer, output }));
  });
}
