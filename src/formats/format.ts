import type { ParseOptions } from "../domain/json.js";
import type { InlineProblem } from "../domain/problem.js";
import type { Sandbox } from "../sandbox/run.js";
import type { Row } from "./containers/row.js";

export interface ReadContext {
  /** For formats whose expected values come from running the reference. */
  sandbox?: Sandbox;
  /** The text of the user's `testlib.h`. */
  testlib?: string;
  /** Leave out the tests that the source generated without validating them. */
  skipGenerated?: boolean;
  /** Counts something that the row offers and that cannot be used, such as `java solutions`. */
  leaveOut(what: string, count?: number): void;
}

/** A problem before its shape and limits are checked. */
export type Draft = Omit<InlineProblem, "solutions"> & Partial<Pick<InlineProblem, "solutions">>;

export interface Reader {
  /** The columns that it reads. A row's other columns are kept as `extra`. */
  columns: string[];
  /** How its JSON is parsed. Default: every number exact, and no tags. */
  json?: ParseOptions;
  recognises(row: Row): boolean;
  /** Throws a `NearmissError` that names the field where the row is bad. */
  read(row: Row, context: ReadContext): Draft | Promise<Draft>;
}

export interface Format {
  name: string;
  reader?: Reader;
}
