import type { Format } from "./format.js";
import { humaneval } from "./humaneval.js";
import { nearmiss } from "./nearmiss.js";

/** Detection takes the first that recognises a row, so a format stands before those whose columns it extends. */
export const FORMATS: Format[] = [humaneval, nearmiss];
