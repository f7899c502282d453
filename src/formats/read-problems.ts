import { NearmissError } from "../domain/errors.js";
import type { Problem } from "../domain/problem.js";
import { prepareProblem } from "../grade/prepare-problem.js";
import { checkProblem } from "./check-problem.js";
import { readRows } from "./containers/read-rows.js";
import type { Source } from "./containers/row.js";
import type { ReadContext, ReadSettings } from "./format.js";
import { findPackages } from "./packages/find-packages.js";
import { type ReadRow, type RowOptions, rowReader } from "./read-row.js";
import { askReference } from "./readings/ask-reference.js";
import { withInPlaceAnswers } from "./readings/in-place.js";
import { markExamples } from "./readings/mark-examples.js";
import { withNodeHelpers } from "./readings/node-helpers.js";

export interface ReadOptions extends ReadSettings, RowOptions {}

/** Something in a row that could not be used as it was. */
export interface Remark {
  kind: "left_out" | "adjusted" | "unused";
  what: string;
  count: number;
}

export type ReadResult = { place: string } & (
  | { problem: Problem; format: string; remarks: Remark[] }
  | { error: string; tooLarge?: boolean }
);

/** Whether an error is the row's fault. Any other, such as a missing Python, ends the import. */
export function isBadRow(error: unknown): error is NearmissError {
  return error instanceof NearmissError && ["invalid_input", "bad_request", "too_large"].includes(error.code);
}

/** The problem ready to store, with what its source left unsaid found out. Our own format leaves nothing unsaid. */
async function finish({ problem, format, marks }: ReadRow, context: ReadContext): Promise<Problem> {
  if (format === "nearmiss") return prepareProblem(problem, context.sandbox);
  const prepared = await prepareProblem(withNodeHelpers(await askReference(problem, context)), context.sandbox);
  const answered = await withInPlaceAnswers(prepared, context);
  const settled = answered === prepared ? prepared : await prepareProblem(answered);
  if (marks?.length !== settled.tests.length) return markExamples(settled);
  const tests = settled.tests.map(({ public: _, ...test }, at) => (marks[at] ? { ...test, public: true } : test));
  return { ...settled, tests };
}

async function attempt(
  place: string,
  settings: ReadSettings,
  read: (context: ReadContext) => Promise<ReadRow>,
): Promise<ReadResult> {
  const remarks: Remark[] = [];
  const context: ReadContext = {
    ...settings,
    leaveOut(what, count = 1) {
      if (count > 0) remarks.push({ kind: "left_out", what, count });
    },
    adjust: (what) => remarks.push({ kind: "adjusted", what, count: 1 }),
    unused: (what) => remarks.push({ kind: "unused", what, count: 1 }),
  };
  try {
    const row = await read(context);
    return { place, problem: await finish(row, context), format: row.format, remarks };
  } catch (error) {
    if (!isBadRow(error)) throw error;
    return { place, error: error.message, ...(error.code === "too_large" && { tooLarge: true }) };
  }
}

/** Each package and row of the files as a problem that is ready to grade, or as the reason why it is none. */
export async function* streamProblems(sources: Source[], options: ReadOptions = {}): AsyncGenerator<ReadResult> {
  const { packages, others } = findPackages(sources);
  for (const { format, files } of packages) {
    yield await attempt(files.name, options, async (context) => ({
      problem: checkProblem(await format.read(files, context), context),
      format: format.name,
    }));
  }
  for (const source of others) {
    const read = rowReader(options);
    for await (const given of readRows(source)) {
      yield await attempt(given.place, options, (context) => read(given, context));
    }
  }
}
