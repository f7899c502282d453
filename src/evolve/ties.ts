import { isStdio } from "../domain/problem.js";
import { pythonLiteral } from "../domain/python-literal.js";
import type { Test } from "../domain/test.js";
import { isLight } from "./budget.js";
import { poolSolution } from "./pool.js";
import { faultStyle, fillRow } from "./run-solution.js";
import { type Candidate, givenTests, type PoolSolution, type Search, type Ties } from "./search.js";
import { severalAnswers } from "./several-answers.js";
import { tieVariants } from "./tie-variants.js";

const MAX_PARENTS = 2;
/** Words with which a statement says how ties are broken. */
const TIE_RULE =
  /\b(?:ties?|tied|first|last|(?:left|right)most|earlie(?:st|r)|lexicograph\w+|alphabetical\w*|stable|(?:original|relative|same) order|(?:if|when|where) (?:there (?:are|is) )?(?:two|multiple|several|more than one))\b/i;
/** Where the statement asks for an extreme, the direction of a search is the rule. */
const EXTREME = /\b(?:min(?:imum)?|max(?:imum)?|least|most|next|previous|\w{3,}est)\b/i;
const NO_ANSWER = /^(?:-1|None|\[\]|""|no|impossible|no solution|not possible)$/i;

/** Whether the answer is that there is none. That is the only right one wherever it is right. */
function saysNone(test: Test): boolean {
  return !("script" in test) && NO_ANSWER.test("output" in test ? test.output.trim() : pythonLiteral(test.expected));
}

/** The variants that give another answer. One that crashes or runs long shows nothing. */
function differing({ setup, matrix }: Search, candidate: Candidate): PoolSolution[] {
  return setup.ties.variants.filter((variant) => matrix.failure(variant, candidate)?.status === "ok");
}

/** Finds out whether answers may tie, and makes the variants of the references that show where they do. */
export async function studyTies(search: Search): Promise<Ties> {
  const { problem, references, allowance } = search.setup;
  const text = `${problem.statement ?? ""}\n${problem.prompt ?? ""}`;
  const inText = problem.tests.some(
    (test) => "output" in test || ("expected" in test && typeof test.expected === "string"),
  );
  const allowedBy = problem.checker ? undefined : severalAnswers(problem.statement, inText && !allowance.any_order);
  // A judge's problem that has no checker and allows no choice has one answer.
  if (!allowedBy && (problem.checker || isStdio(problem) || TIE_RULE.test(text))) return { variants: [] };

  const parents = references.slice(0, MAX_PARENTS);
  const made = await Promise.all(
    parents.map(({ program }) => tieVariants(program, Boolean(allowedBy) || !EXTREME.test(text))),
  );
  const variants = made.flat().map((program) => poolSolution(search, program, "mutant"));
  const given = givenTests(search).filter(isLight);
  await Promise.all(variants.map((variant) => fillRow(search, variant, given, faultStyle(search, 1))));
  // Where the statement is silent, a given test that a variant fails shows the rule.
  const fair = variants.filter((variant) => allowedBy || given.every((test) => search.matrix.passes(variant, test)));
  for (const variant of variants) search.matrix.eraseRow(variant);
  return { allowedBy, variants: fair };
}

/**
 * Marks the candidates that may have a second right answer. Where the statement allows a choice, the variants'
 * agreement on an input counts only if they are seen to differ on some other: else they are blind to the choice.
 */
export async function markTies(search: Search, found: Candidate[]): Promise<void> {
  const { allowedBy, variants } = search.setup.ties;
  await Promise.all(variants.map((variant) => fillRow(search, variant, found, faultStyle(search, 3))));
  const telling = variants.filter((variant) => found.some((one) => differing(search, one).includes(variant)));
  for (const candidate of found) {
    const single = telling.length > 0 && telling.every((variant) => search.matrix.passes(variant, candidate));
    if (!single && (telling.length > 0 || allowedBy) && !(allowedBy && saysNone(candidate.test)))
      candidate.flaw ??= "tie";
  }
  for (const variant of variants) for (const candidate of found) search.matrix.erase(variant, candidate);
}
