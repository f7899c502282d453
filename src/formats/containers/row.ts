import { NearmissError } from "../../domain/errors.js";
import { LIMITS } from "../../domain/limits.js";
import type { Value } from "../../domain/value.js";

/** A file to read. An upload's `name` is its sender's, and `path` is where it was spooled. */
export interface Source {
  name: string;
  path: string;
}

export type Row = Record<string, Value>;

/** One row of a container. JSON is left as text, because how it is parsed depends on the format. */
export type SourceRow = {
  /** Such as `train.jsonl, line 3`. */
  place: string;
} & ({ json: string } | { row: Row } | { error: string });

/** The largest suite, with room for escapes and solutions. */
export const MAX_ROW_BYTES = LIMITS.suiteBytes * 1.25;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 2 ** 20)} MB`;
}

export const ROW_TOO_LARGE = `the row is over the limit of ${megabytes(MAX_ROW_BYTES)} (a suite may be ${megabytes(LIMITS.suiteBytes)})`;
export const NOT_UTF8 = "the text is not UTF-8: save the file as UTF-8";

export function invalid(message: string): NearmissError {
  return new NearmissError("invalid_input", message);
}
