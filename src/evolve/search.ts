import type { FaultOrigin, RoundReport } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import { FLAG_BLOCKS, type Flag } from "../domain/flags.js";
import type { Problem } from "../domain/problem.js";
import type { Program } from "../domain/program.js";
import type { Allowance, Input, ScriptTest, Test } from "../domain/test.js";
import type { Chat } from "../model/chat.js";
import type { RunOptions, Sandbox } from "../sandbox/run.js";
import type { Assessment, InputSpace } from "./input-space.js";
import { KillMatrix } from "./kill-matrix.js";

export interface SearchContext extends RunOptions {
  sandbox: Sandbox;
  /** The endpoint behind `settings.model`. */
  chat?: Chat;
  /** Whether a curator disabled this test. Such a test is never added again. */
  isDisabled?(test: Input | ScriptTest): boolean;
}

/** A row of the kill matrix: a reference, or a member of the pool. */
export interface PoolSolution {
  id: string;
  origin: "reference" | FaultOrigin;
  program: Program;
  operator?: string;
  parent?: string;
  /** How many other mutants left the pool because they behave as this one on the given tests. */
  twins?: number;
  /** A shared program that behaves as this one when given `argv`, so that it needs no compile of its own. */
  run?: { program: Program; argv: string[] };
  /** It has no label and passes the given tests, so its answers are evidence. */
  votes: boolean;
  /** The mean cost of one of its runs, in the budget's units. */
  cost: number;
}

/** An input that is worth showing to the references. */
export interface Proposal {
  input: Input;
  proposer: string;
  round: number;
  size: number;
  assessment: Assessment;
  /** The curator's validator accepted it. */
  validated: boolean;
}

/** A column of the kill matrix: a given test, or a proposal that the references have answered. */
export interface Candidate extends Omit<Proposal, "input"> {
  test: Test;
  /** Absent for a script. */
  input?: Input;
  given: boolean;
  /** Some reference needed more steps than the search allows. */
  heavy: boolean;
  /** It is there to fail slow solutions, so their time-outs do not count against it. */
  large?: boolean;
  /** The most steps that a reference took on it, where they were counted. */
  steps?: number;
  /** Branches, answers and marks by which it differs from other tests. */
  features: string[];
  /** What running it showed to be wrong with its answer. */
  flaw?: "slow" | "close" | "varies" | "disputed" | "tie" | "outside";
  /** Why its answer needs more than one solution's word. */
  suspect?: string;
}

/** A proposal on which the references crashed or disagreed, kept as evidence against its traits. */
export interface Unanswered extends Proposal {
  /** Who said what. Absent where a reference crashed. */
  sides?: { output: string; solutions: PoolSolution[] }[];
}

export interface Ties {
  /** The sentence that allows more than one answer, where there is no checker. */
  allowedBy?: string;
  /** The references, changed to break ties the other way. */
  variants: PoolSolution[];
}

/** What is settled before the rounds. Only `amendSetup` replaces it. */
export interface Setup {
  /** With its given tests alone. */
  readonly problem: Problem;
  /** The tests that an earlier evolve added. */
  readonly earlier: Test[];
  /** The names of the entry point's parameters. */
  readonly parameters: string[];
  readonly settings: EvolveSettings;
  readonly context: SearchContext;
  /** Ids of the solutions that `holdout` hides. */
  readonly heldOut: string[];
  /** Cheapest first. With `voting`, these are the pool's voters. */
  readonly references: PoolSolution[];
  readonly voting: boolean;
  /** The most steps that a reference may take on a proposal. */
  readonly fuel: number;
  /** The inputs of the given tests, and the calls that their scripts make. */
  readonly seeds: Input[];
  /** In what a right answer may differ from the expected one. */
  readonly allowance: Allowance;
  readonly ties: Ties;
  /** Why no answer can stand on the reference's word alone. */
  readonly suspect?: string;
  /** A model's plain solution, which checks a lone reference on the chosen tests. */
  readonly opinion?: PoolSolution;
  /** Absent where no test shows what an input looks like. */
  readonly space?: InputSpace;
}

/** What the search has done, for its budget and its report. */
export interface Log {
  flags: Flag[];
  /** Keys of all inputs tried so far. */
  tried: Set<string>;
  rounds: Pick<RoundReport, "round" | "proposed">[];
  /** How many inputs each proposer gave. */
  proposed: Map<string, number>;
  /** For each input that was dropped before any solution ran, why. */
  screenedOut: string[];
  /** How many unlabelled solutions passed no given test, and so left the pool. */
  hopeless: number;
  runs: number;
  /** What those runs cost, in the budget's units. */
  work: number;
  /** The CPU time that solutions took. Only the backstop reads it. */
  cpuMs: number;
}

/** The state of evolving one problem. Which candidates are legal is never stored: `admit` works it out. */
export interface Search {
  setup: Setup;
  pool: PoolSolution[];
  candidates: Candidate[];
  readonly matrix: KillMatrix<PoolSolution, Candidate>;
  unanswered: Unanswered[];
  readonly log: Log;
}

export function emptySearch(setup: Setup): Search {
  const counts = { hopeless: 0, runs: 0, work: 0, cpuMs: 0 };
  const log = { flags: [], tried: new Set<string>(), rounds: [], proposed: new Map(), screenedOut: [], ...counts };
  return { setup, pool: [], candidates: [], matrix: new KillMatrix(), unanswered: [], log };
}

/** For opening a search, and for a model's validator or generator. */
export function amendSetup(search: Search, changes: Partial<Setup>): void {
  search.setup = { ...search.setup, ...changes };
}

export const isReal = (solution: PoolSolution): boolean => solution.origin !== "mutant";

export function givenTests(search: Search): Candidate[] {
  return search.candidates.filter(({ given }) => given);
}

/** The references that gave a candidate's expected answer. */
export function agreeingReferences({ setup, matrix }: Search, candidate: Candidate): PoolSolution[] {
  return setup.references.filter((reference) => matrix.passes(reference, candidate));
}

/** The same for candidates that the same solutions fail. */
export function signatureOf({ matrix }: Search, candidate: Candidate): string {
  const ids = [...matrix.caughtBy([candidate])].map(({ id }) => id);
  return ids.sort().join();
}

export function smallest<Sized extends { size: number }>(items: readonly Sized[]): Sized | undefined {
  return items.reduce<Sized | undefined>((best, item) => (best && best.size <= item.size ? best : item), undefined);
}

export function raiseFlag({ log }: Search, kind: Flag["kind"], message: string): void {
  if (!log.flags.some((flag) => flag.kind === kind && flag.message === message)) log.flags.push({ kind, message });
}

export function hasFlag({ log }: Search, kind: Flag["kind"]): boolean {
  return log.flags.some((flag) => flag.kind === kind);
}

export function lowerFlag({ log }: Search, kind: Flag["kind"]): void {
  log.flags = log.flags.filter((flag) => flag.kind !== kind);
}

export function isBlocked({ log }: Search): boolean {
  return log.flags.some(({ kind }) => FLAG_BLOCKS[kind]);
}
