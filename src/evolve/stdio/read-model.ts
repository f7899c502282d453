import { type InferredFormat, inferFormat } from "./format/infer-format.js";
import type { Model } from "./model.js";
import { statedRanges, workingRanges } from "./rules/ranges.js";
import { readRules } from "./rules/read-rules.js";
import type { Statement } from "./statement/sections.js";

export interface ProblemModel extends Model, Pick<InferredFormat, "source" | "samples"> {
  unread: string[];
}

/** All that a statement and some legal inputs tell of a problem's inputs; nothing where no format fits them. */
export function readModel(statement: Statement, inputs: readonly string[]): ProblemModel | undefined {
  const format = inferFormat(statement, inputs);
  if (!format) return undefined;
  const { rules, unread } = readRules(format, statement);
  const stated = statedRanges(format, rules);
  const { layout, variables, source, samples } = format;
  return { layout, variables, source, samples, rules, unread, stated, ranges: workingRanges(format, stated) };
}
