import type { Input, Test } from "../domain/test.js";
import type { Outcome } from "../sandbox/run.js";
import { answerClass, answerKey, isUsable, showOutcome, sizeOf } from "./answers.js";
import type { Assessment } from "./input-space.js";
import { judge, type RunStyle, runSubject } from "./run-subject.js";
import type { Search, Setback, Subject, Trial } from "./search.js";

export interface Candidate {
  input: Input;
  proposer: string;
  round: number;
  assessment: Assessment;
  validated: boolean;
}

/** The share of the voters that an answer needs where there is no reference. */
const QUORUM = 2 / 3;

const isSlow = (outcome: Outcome): boolean => outcome.status === "time_limit" || outcome.status === "skipped";

/** The commonest answer; on a tie, the earliest solution's. */
function leading(outcomes: Outcome[]): Outcome | undefined {
  if (outcomes.length < 3) return outcomes[0];
  const counts = new Map<string, number>();
  const keys = outcomes.map(answerKey);
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return outcomes[keys.findIndex((key) => counts.get(key) === most)];
}

export function sidesOf(answers: [Subject, Outcome][]): NonNullable<Setback["sides"]> {
  const sides = new Map<string, Subject[]>();
  for (const [subject, outcome] of answers) {
    const output = showOutcome(outcome);
    sides.set(output, [...(sides.get(output) ?? []), subject]);
  }
  return [...sides].map(([output, subjects]) => ({ output, subjects }));
}

export function coverageFeatures(subject: Subject, outcome: Outcome): string[] {
  return outcome.coverage?.map((branch) => `${subject.id.slice(0, 4)}:${branch}`) ?? [];
}

/** Where a program answers in words, such as YES or NO, each kind of input is worth showing with each answer. */
export function inputFeatures({ traits, features = [] }: Assessment, test: Test): string[] {
  const answer = answerClass(test);
  const worded = "output" in test && /^\s*(?:[a-z]|-1\s*$)/i.test(test.output);
  return [`answer: ${answer}`, ...traits, ...features, ...(worded ? features.map((one) => `${one}: ${answer}`) : [])];
}

/**
 * Runs the references on the candidates. Those that they answer alike become trials; the rest are setbacks.
 * A reference that is too slow for the search abstains, and must answer later if the test is chosen.
 */
export async function settleAnswers(
  search: Search,
  references: Subject[],
  candidates: Candidate[],
  style: (subject: Subject) => RunStyle,
  large = false,
): Promise<Trial[]> {
  const cases = candidates.map(({ input }) => input);
  const rows = await Promise.all(
    references.map(async (subject) => {
      const outcomes = await runSubject(search, subject, cases, style(subject));
      return outcomes.map(search.form.normalise);
    }),
  );

  const drafts = candidates.flatMap((candidate, at) => {
    const outcomes = rows.map((row) => row[at] as Outcome);
    const answer = leading(outcomes.filter((outcome) => outcome.status === "ok"));
    const size = sizeOf(candidate.input);
    if (answer && isUsable(answer, large)) {
      const test = search.form.test(candidate.input, answer);
      return search.context.isDisabled?.(search.form.publish(test)) ? [] : [{ candidate, outcomes, size, test }];
    }
    if (outcomes.some((outcome) => outcome.status === "runtime_error")) search.setbacks.push({ ...candidate, size });
    return [];
  });
  const verdicts = await Promise.all(
    references.map((subject, row) =>
      judge(
        search,
        subject,
        drafts,
        drafts.map(({ outcomes }) => outcomes[row] as Outcome),
      ),
    ),
  );

  return drafts.flatMap(({ candidate, outcomes, size, test }, at): Trial[] => {
    const answers = references.map((subject, row): [Subject, Outcome] => [subject, outcomes[row] as Outcome]);
    const backers = references.filter((_, row) => verdicts[row]?.[at] === "accepted");
    const against = answers.filter(([subject, outcome]) => !backers.includes(subject) && !isSlow(outcome));
    const settled = search.voting
      ? backers.length >= Math.max(2, QUORUM * references.length)
      : backers.length > 0 && !against.length;
    if (!settled) {
      const answered = answers.filter(([, outcome]) => !isSlow(outcome));
      const split = against.length > 0 && (candidate.validated || against.some(([, { status }]) => status === "ok"));
      if (against.length) search.setbacks.push({ ...candidate, size, sides: split ? sidesOf(answered) : undefined });
      return [];
    }
    const features = [
      ...inputFeatures(candidate.assessment, test),
      ...answers.flatMap(([subject, outcome]) => coverageFeatures(subject, outcome)),
    ];
    const heavy = backers.length + against.length < references.length;
    const [passed, failed] = [new Set(search.voting ? backers : []), new Map(against)];
    const steps = Math.max(...outcomes.map((outcome) => outcome.steps ?? 0));
    return [{ ...candidate, test, size, given: false, backers, heavy, steps, features, passed, failed }];
  });
}
