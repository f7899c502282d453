import type { ParseOptions } from "../domain/json.js";
import type { InlineProblem, Problem } from "../domain/problem.js";
import type { Solution } from "../domain/program.js";
import type { Sandbox } from "../sandbox/run.js";
import type { Row } from "./containers/row.js";

export interface GradedSolution extends Solution {
  pass_rate: number;
}

export interface PairRule {
  /** The least pass rate of a chosen solution. */
  minChosen: number;
  /** By how much it must beat the rejected one. */
  minMargin: number;
  maxPairs?: number;
}

export interface ReadSettings {
  /** For formats whose expected values come from running the reference. */
  sandbox?: Sandbox;
  /** The text of the user's `testlib.h`. */
  testlib?: string;
  /** Leave out the tests that the source generated without validating them. */
  skipGenerated?: boolean;
}

export interface ReadContext extends ReadSettings {
  /** Counts something that the row offers and that cannot be used, such as `java solutions`. */
  leaveOut(what: string, count?: number): void;
  /** Counts something that had to be changed to be used. */
  adjust(what: string): void;
  /** Counts a column or file that may matter and was not read. */
  unused(what: string): void;
}

/** A problem before its shape and limits are checked. */
export type Draft = Omit<InlineProblem, "solutions"> & Partial<Pick<InlineProblem, "solutions">>;

export interface Reader {
  /** The columns that it reads. A row's other columns are kept as `extra`. */
  columns: string[];
  /** Columns that are kept as `extra`, and are known to add nothing to what it reads. */
  repeats?: string[];
  /** How its JSON is parsed. Default: every number exact, and no tags. */
  json?: ParseOptions;
  recognises(row: Row): boolean;
  /** Throws a `NearmissError` that names the field where the row is bad. */
  read(row: Row, context: ReadContext): Draft | Promise<Draft>;
}

/** Tests as code that another harness runs after the solution and the set-up. */
export interface PlainTests {
  setup: string;
  tests: string[];
  /** The row's own reference, where it has one. */
  reference?: string;
}

export interface WriteContext {
  dataset: string;
  /** How many rows came before. */
  index: number;
  split?: string;
  /** For a writer of pairs. */
  pairs?: { graded: GradedSolution[]; rule: PairRule };
  /** The pinned reference to write in place of the tests, where the user chose that. */
  reference?: string;
  /** Each column must have one type in every row, as in Parquet. */
  typed: boolean;
  /** Reports a way in which the row will grade otherwise than its suite. */
  caveat(what: string): void;
  /** Hands over the code that the row holds, to be run before the row is kept. */
  wrote(tests: PlainTests): void;
}

export interface Writer {
  /** A trainer's rows may carry a reference, and leave flagged problems out by default. */
  trainer?: boolean;
  /** It writes pairs of graded solutions, and no tests. It too leaves flagged problems out by default. */
  pairs?: boolean;
  /** Its rows have no place of their own to say which tests are public. */
  needsPublicColumn?: boolean;
  /** Its rows keep the tags of values, and hold `extra` themselves. */
  lossless?: boolean;
  /** Its rows map paths to the text of files. */
  files?: boolean;
  /** Gives the type of columns that may be empty in every row. */
  sample?: Row;
  /** Throws `Inexpressible` for a problem that the format cannot hold. */
  write(problem: Problem, context: WriteContext): Row | Row[];
}

/** Its message is the reason, worded to follow a count of problems. */
export class Inexpressible extends Error {}

export interface Format {
  name: string;
  reader?: Reader;
  writer?: Writer;
}
