import type { Input } from "../domain/test.js";
import { runValidator } from "../grade/helper-programs.js";
import { answerType, keyOf, sizeOf } from "./answers.js";
import { affordable, startCost, variedFirst } from "./budget.js";
import type { Assessment } from "./input-space.js";
import { faultStyle, fillRow, fillRowWithin, quickly, runOptions } from "./run-subject.js";
import { caughtBy, type Search, type Subject, survivors, type Trial, usageOf } from "./search.js";
import { type Candidate, coverageFeatures, settleAnswers } from "./settle-answers.js";
import { admitTrials, vouchFor } from "./validity.js";

export interface Proposal {
  input: Input;
  proposer: string;
}

const SEARCH_REFERENCES = 3;
const SEARCH_VOTERS = 16;
const MAX_WITNESSES = 32;
const MAX_OTHER_SOLUTIONS = 24;
/** Solutions whose branches, beside the references', guide the search. */
const MAX_GUIDES = 6;
const REFERENCE_TIMEOUTS = 8;
const SOLUTION_TIMEOUTS = 6;
/** A reference that costs this much more a run than the cheapest would shrink every round. */
const DEAR_REFERENCE = 40;
/** The work allowed in one round for each real solution, and for all the mutants together. */
const SOLUTION_BUDGET = 2000;
const MUTANT_BUDGET = 6000;

/** The references that answer during the search. The others check only the chosen tests. */
export function searchReferences(search: Search): Subject[] {
  const [first] = search.references;
  const alike = search.references.filter(({ program }) => program.language === first?.program.language);
  if (search.voting) return alike.slice(0, SEARCH_VOTERS);
  // Under an unread guarantee, only their agreement shows what is legal.
  const most = search.space?.unread.length ? Number.POSITIVE_INFINITY : (first?.cost ?? 0) * 2 + DEAR_REFERENCE;
  return alike.filter(({ cost }) => cost <= most).slice(0, SEARCH_REFERENCES);
}

/** The real solutions that pass the given tests. They meet every candidate, also once they are caught. */
export function nearCorrect(search: Search): Subject[] {
  const caught = caughtBy(search.trials.filter((trial) => trial.given));
  const passing = search.pool.filter((subject) => subject.origin !== "mutant" && !caught.has(subject));
  return [
    ...passing.filter((subject) => !subject.witness).slice(0, MAX_OTHER_SOLUTIONS),
    ...passing.filter((subject) => subject.witness).slice(0, MAX_WITNESSES),
  ];
}

const UNMODELLED: Assessment = { standing: "novel", reason: "", traits: ["no input model"] };

/** Drops repeats and illegal inputs. A curator's validator overrides the input model both ways; a model's only narrows it. */
export async function screenInputs(search: Search, proposals: Proposal[], round: number): Promise<Candidate[]> {
  const fresh = proposals.filter(({ input, proposer }) => {
    const key = keyOf(input);
    if (search.tried.has(key)) return false;
    search.tried.add(key);
    usageOf(search, proposer).proposed++;
    return true;
  });
  const { validator } = search.problem;
  const inputs = fresh.map(({ input }) => input);
  const checked = validator && search.settings.validity && fresh.length > 0;
  const valid = checked ? await runValidator(search.context.sandbox, validator, inputs, runOptions(search)) : undefined;
  // All are assessed before any refusal teaches the model, so that their order does not matter.
  const assessments = inputs.map((input) => search.space?.assess(input));
  return fresh.flatMap(({ input, proposer }, at) => {
    const assessment = assessments[at] ?? UNMODELLED;
    const candidate = { input, proposer, round, assessment, validated: false };
    // Solutions agree on illegal inputs too, so under an unread sentence their agreement vouches for nothing.
    const unsafe = assessment.standing === "novel" && Boolean(search.space?.unread.length) && !validator;
    const plausible = (assessment.standing !== "illegal" && !unsafe) || !search.settings.validity;
    if (valid && !valid[at]) search.space?.learn?.(assessment, true);
    if (!valid || !validator) return plausible ? [candidate] : [];
    return valid[at] && (plausible || !validator.written_by) ? [vouchFor(candidate, validator)] : [];
  });
}

function markStrangeAnswers(search: Search, trials: Trial[]): void {
  const vouched = search.trials.filter((trial) => trial.given || trial.round === 0);
  const known = new Set(vouched.map((trial) => answerType(trial.test)));
  known.delete(undefined);
  for (const trial of trials) {
    const type = answerType(trial.test);
    if (!known.size || known.has(type)) continue;
    const trait = `the answer is ${type}`;
    const { traits, doubts } = trial.assessment;
    const named = type === "none" && /\b(?:None|null)\b/.test(search.problem.statement ?? "");
    trial.assessment = {
      ...trial.assessment,
      traits: [...traits, trait],
      doubts: { ...doubts, [trait]: named ? 0.2 : 0.65 },
    };
  }
}

/** Takes inputs through validation, the references and the pool, and returns the trials that they became. */
export async function tryInputs(
  search: Search,
  proposals: Proposal[],
  round: number,
  targets: Subject[] = survivors(search),
): Promise<Trial[]> {
  // Small first: where a slow solution's remaining runs are skipped, those are the large ones.
  const candidates = (await screenInputs(search, proposals, round)).sort((a, b) => sizeOf(a.input) - sizeOf(b.input));
  const [references, known] = [searchReferences(search), search.setbacks.length];
  const trials = await settleAnswers(search, references, candidates, (subject) =>
    quickly(search.fuel, REFERENCE_TIMEOUTS, references.indexOf(subject) < SEARCH_REFERENCES),
  );
  const crashed = search.setbacks.slice(known).filter(({ sides }) => !sides);
  for (const { assessment } of trials) search.space?.learn?.(assessment, false);
  for (const { assessment } of crashed) search.space?.learn?.(assessment, true);
  markStrangeAnswers(search, trials);
  search.trials.push(...trials);

  const solutions = nearCorrect(search).filter((subject) => !references.includes(subject));
  const guides = solutions.filter((subject) => targets.includes(subject)).slice(0, MAX_GUIDES);
  const varied = variedFirst(trials);
  const met = solutions.map((subject) => affordable(subject, varied, SOLUTION_BUDGET).sort((a, b) => a.size - b.size));
  const rows = await Promise.all(
    solutions.map((subject, row) =>
      fillRow(search, subject, met[row] ?? [], faultStyle(search, SOLUTION_TIMEOUTS, guides.includes(subject))),
    ),
  );
  solutions.forEach((subject, row) => {
    for (const [at, outcome] of rows[row]?.entries() ?? [])
      met[row]?.[at]?.features.push(...coverageFeatures(subject, outcome));
  });
  admitTrials(search);

  const legal = variedFirst(trials.filter((trial) => trial.legal && !trial.heavy));
  const mutants = targets.filter((subject) => subject.origin === "mutant");
  const allowance = Math.max(MUTANT_BUDGET - startCost(mutants), MUTANT_BUDGET * 0.6) / mutants.length;
  await Promise.all(mutants.map((subject) => fillRowWithin(search, subject, legal, allowance, 1)));
  return trials;
}
