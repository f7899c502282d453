import { join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import type { Container } from "../../formats/containers/container.js";
import { invalid, type Row } from "../../formats/containers/row.js";
import { writeRows } from "../../formats/containers/write-rows.js";
import { type Writable, writableFormat } from "../../formats/write-problem.js";
import { describeDataset } from "../../store/datasets.js";
import type { ExportReport } from "../export-report.js";
import { createScratchFolder } from "../scratch-folder.js";
import type { Service } from "../service.js";
import { datasetCard } from "./dataset-card.js";
import type { ExportOptions } from "./export-options.js";
import { exportRows } from "./export-rows.js";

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
  if (!options.split && (options.validation_share ?? options.seed) !== undefined)
    refuse("split: missing (a share or a seed needs one)");
  return container;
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
  const { trainer, pairs } = format.writer;
  const options = { ...given, container, flagged: given.flagged ?? (trainer || pairs ? "skip" : "keep") };
  const description = await describeDataset(service.store, dataset);
  const report: ExportReport = {
    dataset,
    format: format.name,
    container,
    problems: 0,
    rows: 0,
    tests: 0,
    filtered: {},
    left_out: {},
    caveats: {},
  };
  const scratch = await createScratchFolder(service.config.home);
  try {
    const path = join(scratch.path, "export");
    async function* rows(): AsyncGenerator<Row> {
      yield* exportRows(service, format, options, report, signal);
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
