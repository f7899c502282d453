import type { InferredFormat } from "./format/infer-format.js";
import type { Model } from "./model.js";
import { statedRanges, workingRanges } from "./rules/ranges.js";
import { readRules } from "./rules/read-rules.js";
import type { Statement } from "./statement/sections.js";

export interface ProblemModel extends Model, Pick<InferredFormat, "source" | "samples"> {
  unread: string[];
}

export function readModel(statement: Statement, format: InferredFormat): ProblemModel {
  const { rules, unread } = readRules(format, statement);
  const stated = statedRanges(format, rules);
  const { layout, variables, source, samples } = format;
  return { layout, variables, source, samples, rules, unread, stated, ranges: workingRanges(format, stated) };
}
