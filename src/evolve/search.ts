import type { FaultOrigin, Flag, RoundReport } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { Problem } from "../domain/problem.js";
import type { Program } from "../domain/program.js";
import type { Input, ScriptTest, Test } from "../domain/test.js";
import type { Chat } from "../model/chat.js";
import type { Outcome, Sandbox } from "../sandbox/run.js";
import type { AnswerForm } from "./answer-form.js";
import type { Assessment, InputSpace } from "./input-space.js";

export interface SearchContext {
  sandbox: Sandbox;
  signal?: AbortSignal;
  /** The endpoint behind `settings.model`. */
  chat?: Chat;
  /** Whether a curator disabled this test. Such a test is never added again. */
  isDisabled?(test: Input | ScriptTest): boolean;
}

/** A program under study: a reference, or a member of the faulty pool. */
export interface Subject {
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
  witness: boolean;
  /** The mean cost of one of its runs, in the budget's units. */
  cost: number;
}

/** A test under study: a given one, or a candidate that the references have answered. */
export interface Trial {
  test: Test;
  /** Absent for a script. */
  input?: Input;
  given: boolean;
  round: number;
  proposer: string;
  size: number;
  assessment: Assessment;
  /** The problem's validator accepted it. */
  validated: boolean;
  /** The references, or with none the voters, that gave the expected answer. */
  backers: Subject[];
  /** Some reference needed more steps than the search allows, and has not answered yet. */
  heavy: boolean;
  /** The most steps that a reference took on it, where they were counted. */
  steps?: number;
  /** Branches, answers and marks by which it differs from other tests. */
  features: string[];
  passed: Set<Subject>;
  failed: Map<Subject, Outcome>;
  /** Why it may enter a suite; undefined while it may not. Each round decides this anew. */
  legal?: string[];
  /** Why it did not survive the exact re-run. */
  unstable?: "slow" | "varies" | "disputed";
}

/** A candidate that has no answer, kept as evidence against its traits. */
export interface Setback {
  input: Input;
  size: number;
  assessment: Assessment;
  validated: boolean;
  /** Where the references answered but disagreed: who said what. Absent where one crashed. */
  sides?: { output: string; subjects: Subject[] }[];
}

/** The state of evolving one problem. The stages in this folder read it and add to it. */
export interface Search {
  problem: Problem;
  settings: EvolveSettings;
  context: SearchContext;
  /** With `voting`, these are unlabelled solutions, and they are in the pool too. */
  references: Subject[];
  voting: boolean;
  pool: Subject[];
  /** How many unlabelled solutions passed no given test, and so left the pool. */
  hopeless: number;
  /** Absent where no test shows what an input looks like. */
  space?: InputSpace;
  /** The inputs of the given tests, and the calls that their scripts make. */
  seeds: Input[];
  form: AnswerForm;
  trials: Trial[];
  setbacks: Setback[];
  /** Keys of all inputs tried so far. */
  tried: Set<string>;
  /** The most steps that a reference may take on a candidate. */
  fuel: number;
  flags: Flag[];
  heldOut: string[];
  rounds: Pick<RoundReport, "round" | "proposed">[];
  /** By proposer. */
  usage: Map<string, { proposed: number; tokens: number }>;
  runs: number;
  /** The CPU time that solutions took. Only the backstop reads it. */
  cpuMs: number;
}

export function admitted(search: Search): Trial[] {
  return search.trials.filter((trial) => trial.legal);
}

export function caughtBy(trials: Iterable<Trial>): Set<Subject> {
  const caught = new Set<Subject>();
  for (const trial of trials) for (const subject of trial.failed.keys()) caught.add(subject);
  return caught;
}

/** The members of the pool that no admitted test catches. */
export function survivors(search: Search): Subject[] {
  const caught = caughtBy(admitted(search));
  return search.pool.filter((subject) => !caught.has(subject));
}

export function smallest<Sized extends { size: number }>(items: readonly Sized[]): Sized | undefined {
  return items.reduce<Sized | undefined>((best, item) => (best && best.size <= item.size ? best : item), undefined);
}

export function usageOf(search: Search, proposer: string): { proposed: number; tokens: number } {
  const usage = search.usage.get(proposer) ?? { proposed: 0, tokens: 0 };
  search.usage.set(proposer, usage);
  return usage;
}

export function raiseFlag(search: Search, kind: Flag["kind"], message: string): void {
  if (!search.flags.some((flag) => flag.kind === kind && flag.message === message))
    search.flags.push({ kind, message });
}
