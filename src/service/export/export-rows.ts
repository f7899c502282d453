import { formatProblemRef } from "../../domain/problem-ref.js";
import type { Row } from "../../formats/containers/row.js";
import { Inexpressible, type PlainTests, type WriteContext } from "../../formats/format.js";
import { hasStatement } from "../../formats/task-text.js";
import { type Writable, writeProblem } from "../../formats/write-problem.js";
import { withFailingReferences } from "../../store/audits.js";
import { findDataset } from "../../store/datasets.js";
import { type StoredProblem, streamProblems } from "../../store/problems.js";
import type { ExportReport } from "../export-report.js";
import { inOrder } from "../in-order.js";
import type { Service } from "../service.js";
import { checkScripts } from "./check-scripts.js";
import { createFilter, wrongRewardRisk } from "./choose-problems.js";
import type { ExportOptions } from "./export-options.js";
import { gradeRollouts } from "./grade-rollouts.js";

/** AceCoder's thresholds. */
const DEFAULT_MIN_CHOSEN = 0.8;
const DEFAULT_MIN_MARGIN = 0.4;

type Written = { stored: StoredProblem } & ({ rows(index: number): Row[]; caveats: string[] } | { reason: string });

function listUnder(lists: Record<string, string[]>, reason: string, id: string): void {
  lists[reason] ??= [];
  lists[reason].push(id);
}

/** The rows to write. It fills the report in as it goes. */
export async function* exportRows(
  service: Service,
  format: Writable,
  options: ExportOptions,
  report: ExportReport,
  signal?: AbortSignal,
): AsyncGenerator<Row> {
  const { dataset, container, filtered } = report;
  const filter = await createFilter(service, dataset, options, signal);
  const failing = await withFailingReferences(service.store, await findDataset(service.store, dataset));
  const runOptions = { priority: "evolve", signal } as const;
  const {
    min_chosen: minChosen = DEFAULT_MIN_CHOSEN,
    min_margin: minMargin = DEFAULT_MIN_MARGIN,
    max_pairs: maxPairs,
  } = options;

  async function* chosen(): AsyncGenerator<StoredProblem> {
    for await (const stored of streamProblems(service.store, dataset, { suite: options.suite })) {
      signal?.throwIfAborted();
      const reason = filter(stored);
      const risk = !reason && options.flagged === "skip" && wrongRewardRisk(stored, failing);
      if (reason) filtered[reason] = (filtered[reason] ?? 0) + 1;
      else if (risk) listUnder(report.left_out, `${risk} (--flagged keep writes it)`, stored.problem.id);
      else yield stored;
    }
  }

  // The place that the next row gets, unless one that is still being checked is left out.
  let nextIndex = 0;
  async function write(stored: StoredProblem): Promise<Written> {
    const { problem, version } = stored;
    const caveats = new Set<string>();
    let plain: PlainTests | undefined;
    const context: WriteContext = {
      dataset,
      index: nextIndex++,
      split: options.split,
      reference: options.carry === "reference" ? formatProblemRef({ dataset, id: problem.id, version }) : undefined,
      typed: container === "parquet",
      caveat: (what) => caveats.add(what),
      wrote: (tests) => {
        plain = tests;
      },
    };
    if (format.writer.pairs) {
      context.pairs = {
        graded: await gradeRollouts(service, stored, runOptions),
        rule: { minChosen, minMargin, maxPairs },
      };
    }
    const rows = writeProblem(format, problem, context);
    if (!format.writer.lossless && !hasStatement(problem)) caveats.add("it has no statement");
    const caveat = plain && (await checkScripts(service.sandbox, problem, plain, runOptions));
    if (caveat) caveats.add(caveat);
    // A trainer's row holds its place in the file, which is known only once those before it have been checked.
    return {
      stored,
      caveats: [...caveats],
      rows: (index) =>
        format.writer.trainer && index !== context.index ? writeProblem(format, problem, { ...context, index }) : rows,
    };
  }

  const attempt = (stored: StoredProblem): Promise<Written> =>
    write(stored).catch((error: unknown) => {
      if (!(error instanceof Inexpressible)) throw error;
      return { stored, reason: error.message };
    });
  // Where nothing is run there is nothing to wait for, and a suite may be hundreds of megabytes.
  const ahead = format.writer.lossless || format.writer.files ? 0 : Math.min(service.sandbox.stats().workers, 16);
  for await (const written of inOrder(chosen(), ahead, attempt)) {
    const { id, tests } = written.stored.problem;
    if ("reason" in written) {
      listUnder(report.left_out, written.reason, id);
      nextIndex--;
      continue;
    }
    const rows = written.rows(report.rows);
    yield* rows;
    for (const what of written.caveats) listUnder(report.caveats, what, id);
    report.problems++;
    report.rows += rows.length;
    report.tests += tests.length;
  }
}
