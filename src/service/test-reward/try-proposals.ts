import { DEFAULT_MAX_TIMEOUTS } from "../../domain/limits.js";
import type { Program } from "../../domain/program.js";
import type { CallTest, StdioTest, Test } from "../../domain/test.js";
import { contains } from "../../domain/value.js";
import type { Verdict } from "../../domain/verdict.js";
import { doubtOf } from "../../evolve/validity.js";
import { runSuite } from "../../grade/grade-solution.js";
import { runValidator } from "../../grade/helper-programs.js";
import { judgeOutcomes, limitsOf } from "../../grade/judge.js";
import { withPrompt } from "../../grade/prompt.js";
import type { Outcome, Sandbox } from "../../sandbox/run.js";
import type { Proposal } from "./proposals.js";
import type { Yardstick } from "./yardstick.js";

/**
 * A policy is paid for kills, and illegal inputs kill best. So an input that nothing vouches for needs references that
 * agree on it, and one that is more likely illegal than not is refused even then.
 */
const MAX_DOUBT_ALONE = 0.3;
const MAX_DOUBT_SECONDED = 0.5;

export interface Finding {
  legal: boolean;
  reason: string;
  /** Null where the input is illegal, or no answer was claimed. */
  agrees: boolean | null;
  kills: string[];
}

interface Trial extends Proposal {
  finding: Finding;
  /** The reference's run, and its answer as a test. */
  outcome?: Outcome;
  truth?: StdioTest | CallTest;
}

interface Bench extends Yardstick {
  sandbox: Sandbox;
  signal: AbortSignal;
}

function refuse(trial: Trial, reason: string): void {
  Object.assign(trial.finding, { legal: false, reason });
}

async function verdictsOf({ sandbox, problem, signal }: Bench, program: Program, tests: Test[]): Promise<Verdict[]> {
  const results = await runSuite(sandbox, { ...problem, tests }, program, {}, { signal });
  return results.map((result) => result.verdict);
}

async function checkInputs({ sandbox, problem, space, references, signal }: Bench, trials: Trial[]): Promise<void> {
  const inputs = trials.map((trial) => trial.input);
  const validated = problem.validator && (await runValidator(sandbox, problem.validator, inputs, { signal }));
  trials.forEach((trial, at) => {
    if (validated) {
      const legal = validated[at] === true;
      Object.assign(trial.finding, { legal, reason: `the validator ${legal ? "accepts" : "refuses"} it` });
      return;
    }
    const assessment = space?.assess(trial.input);
    const doubt = assessment ? doubtOf({ assessment, validated: false }) : 1;
    trial.finding.legal = doubt <= (references.length > 1 ? MAX_DOUBT_SECONDED : MAX_DOUBT_ALONE);
    trial.finding.reason = assessment?.reason ?? "the problem has no validator, and none of its inputs is known";
    if (!trial.finding.legal && assessment?.standing === "novel")
      trial.finding.reason += ", but nothing vouches for them";
  });
}

async function askReference({ sandbox, problem, references, signal }: Bench, trials: Trial[]): Promise<void> {
  const request = {
    program: withPrompt(references[0], problem),
    entryPoint: problem.entry_point,
    prompt: problem.prompt,
    cases: trials.map((trial) => trial.input),
    limits: limitsOf(problem),
    maxTimeouts: DEFAULT_MAX_TIMEOUTS,
  };
  const outcomes = await sandbox.run(request, { signal });
  trials.forEach((trial, at) => {
    const outcome = outcomes[at] as Outcome;
    const { status, stdout = "", value = null } = outcome;
    if (status !== "ok") refuse(trial, `the reference gives no answer: ${status}`);
    else if (contains(value, ({ kind }) => kind === "object"))
      refuse(trial, "the reference's answer is not plain data");
    trial.outcome = outcome;
    trial.truth = "input" in trial.input ? { ...trial.input, output: stdout } : { ...trial.input, expected: value };
  });
}

async function askOtherReferences(bench: Bench, trials: Trial[]): Promise<void> {
  for (const reference of bench.references.slice(1)) {
    const verdicts = await verdictsOf(
      bench,
      reference,
      trials.map((trial) => trial.truth as Test),
    );
    for (const trial of trials.filter((_, at) => verdicts[at] !== "accepted")) {
      refuse(trial, "the references do not give one answer");
    }
  }
}

function asOutcome(claim: StdioTest | CallTest): Outcome {
  return { status: "ok", cpuMs: 0, ...("input" in claim ? { stdout: claim.output } : { value: claim.expected }) };
}

async function checkClaims({ sandbox, problem, references, signal }: Bench, trials: Trial[]): Promise<void> {
  const claimed = trials.flatMap(({ claim, truth, outcome, finding }) => {
    if (!claim || !truth || !outcome) return [];
    // A checker may ignore the expected answer, so there the claim is judged as if a solution had given it.
    return [problem.checker ? { finding, test: truth, outcome: asOutcome(claim) } : { finding, test: claim, outcome }];
  });
  const judging = { ...problem, language: references[0].language };
  const [tests, outcomes] = [claimed.map(({ test }) => test), claimed.map(({ outcome }) => outcome)];
  const verdicts = await judgeOutcomes(sandbox, judging, tests, outcomes, { signal });
  claimed.forEach(({ finding }, at) => {
    finding.agrees = verdicts[at] === "accepted";
  });
}

async function findKills(bench: Bench, trials: Trial[]): Promise<void> {
  const valid = trials.filter((trial) => trial.finding.agrees !== false);
  const tests = valid.map((trial) => trial.truth as Test);
  for (const fault of valid.length > 0 ? bench.survivors : []) {
    const verdicts = await verdictsOf(bench, fault, tests);
    valid.forEach((trial, at) => {
      if (verdicts[at] !== "accepted" && verdicts[at] !== "skipped") trial.finding.kills.push(fault.id);
    });
  }
}

/** One finding for each proposal. Each step sees only the inputs that are still believed legal. */
export async function tryProposals(bench: Bench, proposals: Proposal[]): Promise<Finding[]> {
  const trials = proposals.map(
    (proposal): Trial => ({ ...proposal, finding: { legal: true, reason: "", agrees: null, kills: [] } }),
  );
  for (const step of [checkInputs, askReference, askOtherReferences, checkClaims, findKills]) {
    const legal = trials.filter((trial) => trial.finding.legal);
    if (legal.length > 0) await step(bench, legal);
  }
  return trials.map((trial) => trial.finding);
}
