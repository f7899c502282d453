import { NearmissError } from "../domain/errors.js";
import type { Problem } from "../domain/problem.js";
import { checkProblem } from "./check-problem.js";
import { parseRow } from "./columns.js";
import { groupAppsFolders, readAppsFolder } from "./containers/read-apps-folder.js";
import { readRows } from "./containers/read-rows.js";
import { invalid, type Source, type SourceRow } from "./containers/row.js";
import { listSources } from "./containers/sources.js";
import { detectFormat, nearestFormat, type Readable, readableFormat } from "./detect.js";
import type { ReadContext } from "./format.js";

export interface ReadOptions extends Omit<ReadContext, "leaveOut" | "adjust"> {
  /** Default: detected for each file, from its first row that any format recognises. */
  format?: string;
}

/** Something in a row that could not be used as it was. */
export interface Remark {
  kind: "left_out" | "adjusted";
  what: string;
  count: number;
}

export type ReadResult = { place: string } & (
  | { problem: Problem; format: string; remarks: Remark[] }
  | { error: string }
);

/** Whether an error is the row's fault. Any other, such as a missing Python, ends the import. */
export function isBadRow(error: unknown): error is NearmissError {
  return error instanceof NearmissError && ["invalid_input", "bad_request", "too_large"].includes(error.code);
}

async function* readFile(rows: AsyncIterable<SourceRow>, options: ReadOptions): AsyncGenerator<ReadResult> {
  let known: Readable | undefined = options.format ? readableFormat(options.format) : undefined;

  async function read(given: SourceRow): Promise<ReadResult> {
    const remarks: Remark[] = [];
    const context: ReadContext = {
      ...options,
      leaveOut(what, count = 1) {
        if (count > 0) remarks.push({ kind: "left_out", what, count });
      },
      adjust: (what) => remarks.push({ kind: "adjusted", what, count: 1 }),
    };
    const parsedAs = known?.reader.json;
    let row = parseRow(given, parsedAs);
    known ??= detectFormat(row);
    const { name, reader } = known ?? nearestFormat(row);
    if (reader.json !== parsedAs) row = parseRow(given, reader.json);
    // The container's generators hold on to `given`, and a large row's text should not outlive its parsing.
    if ("json" in given) given.json = "";
    return {
      place: given.place,
      problem: checkProblem(await reader.read(row, context), context),
      format: name,
      remarks,
    };
  }

  for await (const given of rows) {
    yield await read(given).catch((error: unknown) => {
      if (!isBadRow(error)) throw error;
      return { place: given.place, error: error.message };
    });
  }
}

/** Each row of the files as a problem that is not yet prepared, or as the reason why it is none. */
export async function* streamProblems(sources: Source[], options: ReadOptions = {}): AsyncGenerator<ReadResult> {
  const { folders, others } = groupAppsFolders(sources);
  async function* folderRows(): AsyncGenerator<SourceRow> {
    for (const folder of folders) yield readAppsFolder(folder);
  }
  yield* readFile(folderRows(), options);
  for (const source of others) yield* readFile(readRows(source), options);
}

/** All the problems of a file or folder, in memory and not yet prepared. The first bad row is an error. */
export async function readProblems(path: string, options: ReadOptions = {}): Promise<Problem[]> {
  const problems: Problem[] = [];
  for await (const result of streamProblems(await listSources(path), options)) {
    if ("error" in result) throw invalid(`${result.place}: ${result.error}`);
    problems.push(result.problem);
  }
  return problems;
}
