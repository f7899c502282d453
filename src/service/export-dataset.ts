import { join } from "node:path";
import { z } from "zod";
import { NearmissError } from "../domain/errors.js";
import { FLAG_BLOCKS } from "../domain/flags.js";
import { formatProblemRef } from "../domain/problem-ref.js";
import { CONTAINERS, type Container } from "../formats/containers/container.js";
import { invalid, type Row } from "../formats/containers/row.js";
import { writeRows } from "../formats/containers/write-rows.js";
import { Inexpressible } from "../formats/format.js";
import { EXPORT_FORMATS } from "../formats/names.js";
import { type Writable, writableFormat, writeProblem } from "../formats/write-problem.js";
import { describeDataset } from "../store/datasets.js";
import { type StoredProblem, streamProblems } from "../store/problems.js";
import { datasetCard } from "./dataset-card.js";
import type { ExportReport } from "./export-report.js";
import { createScratchFolder } from "./scratch-folder.js";
import type { Service } from "./service.js";

const share = z.coerce.number().min(0).max(1).optional();

/** As a query string gives them. */
export const exportOptionsSchema = z.object({
  format: z.enum(EXPORT_FORMATS).default("nearmiss"),
  /** Default: jsonl, or tar for the folder format. */
  container: z.enum(CONTAINERS).optional(),
  suite: z
    .union(
      [
        z.enum(["original", "latest"]),
        z
          .string()
          .regex(/^\d{1,9}$/)
          .transform(Number),
      ],
      { error: "give original, latest or a version number" },
    )
    .default("latest"),
  carry: z.enum(["tests", "reference"]).default("tests"),
  only_hardened: z.stringbool().default(false),
  /** Default: skip for trainer formats, else keep. */
  flagged: z.enum(["keep", "skip"]).optional(),
  min_pass_rate: share,
  max_pass_rate: share,
  min_tests: z.coerce.number().int().min(1).optional(),
});
export type ExportOptions = z.infer<typeof exportOptionsSchema>;

export interface Export {
  path: string;
  report: ExportReport;
  card: string;
  /** Removes the file. */
  remove(): Promise<void>;
}

function containerOf({ name, writer }: Writable, options: ExportOptions): Container {
  const { container = writer.files ? "tar" : "jsonl", carry, min_pass_rate = 0, max_pass_rate = 1 } = options;
  const refuse = (message: string): never => {
    throw new NearmissError("bad_request", message);
  };
  if ((container === "tar") !== (writer.files ?? false))
    refuse(`container: the ${name} format cannot be written as ${container}`);
  if (carry === "reference" && !writer.trainer) refuse("carry: only verl, trl and open-r1 rows can carry a reference");
  if (min_pass_rate > max_pass_rate) refuse("min_pass_rate: it is above max_pass_rate");
  return container;
}

/** Why the filters leave a problem out, if they do. */
function filteredAs({ problem, summary }: StoredProblem, options: ExportOptions): string | undefined {
  const { min_pass_rate: least, max_pass_rate: most, min_tests = 1 } = options;
  // The outcome is the best of all runs; the flags are those of the last.
  const flagged = summary.outcome === "flagged" || summary.flags.some((kind) => FLAG_BLOCKS[kind]);
  if (options.flagged === "skip" && flagged) return "flagged";
  if (options.only_hardened && !summary.hardened) return "not hardened";
  if (problem.tests.length < min_tests) return "too few tests";
  if (least === undefined && most === undefined) return undefined;
  if (summary.pass_rate === null) return "no pass rate is known";
  return summary.pass_rate < (least ?? 0) || summary.pass_rate > (most ?? 1) ? "pass rate outside the band" : undefined;
}

function listUnder(lists: Record<string, string[]>, reason: string, id: string): void {
  lists[reason] ??= [];
  lists[reason].push(id);
}

/** The rows to write. It fills the report in as it goes. */
async function* rowsOf(
  problems: AsyncIterable<StoredProblem>,
  format: Writable,
  options: ExportOptions,
  report: ExportReport,
  signal?: AbortSignal,
): AsyncGenerator<Row> {
  const { dataset, container, filtered } = report;
  for await (const stored of problems) {
    signal?.throwIfAborted();
    const { problem, version } = stored;
    const reason = filteredAs(stored, options);
    if (reason) {
      filtered[reason] = (filtered[reason] ?? 0) + 1;
      continue;
    }
    const caveats: string[] = [];
    try {
      yield writeProblem(format, problem, {
        dataset,
        index: report.problems,
        reference: options.carry === "reference" ? formatProblemRef({ dataset, id: problem.id, version }) : undefined,
        typed: container === "parquet",
        caveat: (what) => caveats.push(what),
      });
    } catch (error) {
      if (!(error instanceof Inexpressible)) throw error;
      listUnder(report.left_out, error.message, problem.id);
      continue;
    }
    for (const what of caveats) listUnder(report.caveats, what, problem.id);
    report.problems++;
    report.tests += problem.tests.length;
  }
}

function countUnseen(report: ExportReport, total: number, suite: ExportOptions["suite"]): void {
  const counts = [...Object.values(report.filtered), ...Object.values(report.left_out).map((ids) => ids.length)];
  const unseen = total - counts.reduce((sum, count) => sum + count, report.problems);
  if (unseen > 0) report.filtered[`no version ${suite}`] = unseen;
}

function nothingToExport({ filtered, left_out }: ExportReport): NearmissError {
  const counts = [...Object.entries(filtered), ...Object.entries(left_out).map(([why, ids]) => [why, ids.length])];
  return invalid(`no problem is left to export: ${counts.map(([why, count]) => `${why} (${count})`).join("; ")}`);
}

/** Writes a dataset to a scratch file, so that its report is known, and its faults are, before a byte is sent. */
export async function exportDataset(
  service: Service,
  dataset: string,
  given: ExportOptions,
  signal?: AbortSignal,
): Promise<Export> {
  const format = writableFormat(given.format);
  const container = containerOf(format, given);
  const options = { ...given, container, flagged: given.flagged ?? (format.writer.trainer ? "skip" : "keep") };
  const description = await describeDataset(service.store, dataset);
  const report: ExportReport = {
    dataset,
    format: format.name,
    container,
    problems: 0,
    tests: 0,
    filtered: {},
    left_out: {},
    caveats: {},
  };
  const scratch = await createScratchFolder(service.config.home);
  try {
    const path = join(scratch.path, "export");
    const problems = streamProblems(service.store, dataset, { suite: options.suite });
    async function* rows(): AsyncGenerator<Row> {
      yield* rowsOf(problems, format, options, report, signal);
      countUnseen(report, description.problems, options.suite);
      if (report.problems === 0) throw nothingToExport(report);
    }
    await writeRows(rows(), path, container, format.writer);
    return { path, report, card: datasetCard(description, options, report), remove: scratch.remove };
  } catch (error) {
    await scratch.remove();
    throw error;
  }
}
