import type { Random } from "../domain/random.js";
import type { Spec } from "../domain/spec.js";
import type { Input } from "../domain/test.js";
import type { CostlyShape } from "../spec/build/largest-inputs.js";

/** What can be said of an input before any solution runs on it. */
export interface Assessment {
  /**
   * - `illegal`: it breaks a known rule, and is dropped.
   * - `stated`: it keeps every rule of a statement that was understood in full.
   * - `familiar`: it keeps the known rules and shows nothing that the given tests lack.
   * - `novel`: it keeps the known rules but has traits that nothing vouches for, so solutions must agree on it.
   */
  standing: "illegal" | "stated" | "familiar" | "novel";
  /** For the test's provenance. */
  reason: string;
  /**
   * Each way in which it leaves what is vouched for, such as `n: negative`. Inputs that share a trait are judged
   * together: where solutions often fall out over a trait, all inputs with it are refused.
   */
  traits: string[];
  /** For each trait, the chance from 0 to 1 that it makes an input illegal. Default: one half. */
  doubts?: Record<string, number>;
  /** Traits that validators often let through by oversight, as `isalpha` does `é`. They keep some doubt. */
  overlooked?: string[];
  /** Its values or lengths go beyond the given tests', and the statement does not say that they may. */
  larger?: boolean;
  /** Marks of legal variety, such as `n: at its upper bound`. Spare room in a suite goes to marks that it lacks. */
  features?: string[];
}

export interface ProposalContext {
  /** From 1. */
  round: number;
  /** How many inputs to propose. Repeats and illegal ones are dropped afterwards. */
  count: number;
  random: Random;
  /** Inputs worth breeding from: the given ones, and those that reached a new branch, output or signature. */
  parents: readonly Input[];
}

/** A source of candidate inputs. */
export interface Proposer {
  name: string;
  /** Its weight in a round's budget of inputs. */
  share(round: number): number;
  propose(context: ProposalContext): Input[] | Promise<Input[]>;
}

/** What evolve believes about one problem's inputs, and its ways of making more. */
export interface InputSpace {
  spec: Spec;
  /** Stated constraints that given tests break. They bind new tests all the same. */
  conflicts: string[];
  /** For the curator: a line for each variable or rule. */
  description: string[];
  /** Sentences of the statement that promise something which was not understood. */
  unread: string[];
  proposers: Proposer[];
  assess(input: Input): Assessment;
  /** Tells it whether an input led nowhere, because the validator refused it or a reference crashed. */
  learn?(assessment: Assessment, refused: boolean): void;
  /** Smaller inputs like this one, the boldest cuts first. */
  shrink(input: Input): Input[];
  /** There are none where the statement sets no large limit. Their inputs are run apart from the search. */
  costlyShapes: CostlyShape[];
}
