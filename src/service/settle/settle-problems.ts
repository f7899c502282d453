import { z } from "zod";
import { checkShape } from "../../domain/check-shape.js";
import { NearmissError } from "../../domain/errors.js";
import type { ProblemRef } from "../../domain/problem-ref.js";
import { programSchema, type Solution, solutionId, solutionSchema } from "../../domain/program.js";
import { specSchema } from "../../domain/spec.js";
import { idColumn, jsonColumn, parseRow } from "../../formats/columns.js";
import { readRows } from "../../formats/containers/read-rows.js";
import { invalid, type Source } from "../../formats/containers/row.js";
import { disableTest } from "../../store/curation.js";
import { importDataset } from "../../store/import.js";
import { demandProblems } from "../../store/problem-list.js";
import { readProblem } from "../../store/problems.js";
import { readRollouts } from "../../store/rollouts.js";
import { attachTriedPrograms } from "../attach-programs.js";
import { isFaultOfProblem } from "../audit/audit-problem.js";
import { withRescore } from "../audit/rescore.js";
import { inOrder } from "../in-order.js";
import type { Service } from "../service.js";

/** Python's code alone, or a whole program. `false` takes the attached one off, since null is an empty cell. */
const program = z
  .union([z.literal(false).transform(() => null), z.string().transform((code) => ({ code })), z.looseObject({})])
  .pipe(programSchema.nullable())
  .optional();

const settlementSchema = z.strictObject({
  problem_id: idColumn,
  spec: z.union([z.literal(false).transform(() => null), jsonColumn(specSchema)]).optional(),
  validator: program,
  generator: program,
  checker: program,
  labels: jsonColumn(z.record(z.string(), solutionSchema.shape.label.unwrap())).optional(),
  solutions: jsonColumn(z.array(solutionSchema)).optional(),
  disable: jsonColumn(z.array(z.string())).optional(),
  reason: z.string().max(1000).optional(),
  /** What the list of flagged problems showed. */
  review: z.unknown().optional(),
});
type Settlement = z.infer<typeof settlementSchema> & { place: string };

export const settleReportSchema = z.object({
  dataset: z.string(),
  settled: z.int().describe("Rows that were applied"),
  untouched: z.int().describe("Rows that ask for nothing"),
  changes: z.record(z.string(), z.int()).describe("How many of the applied rows have each field"),
  failed: z.array(z.object({ problem_id: z.string(), place: z.string(), error: z.string() })),
});
export type SettleReport = z.infer<typeof settleReportSchema>;

async function* settlementsIn(sources: Source[]): AsyncGenerator<Settlement> {
  for (const source of sources) {
    for await (const given of readRows(source)) {
      try {
        yield { ...checkShape(settlementSchema, parseRow(given, { exactUnder: ["problem_id"] })), place: given.place };
      } catch (error) {
        throw error instanceof NearmissError ? invalid(`${given.place}: ${error.message}`) : error;
      }
    }
  }
}

/** Each copy of the solutions that the labels name, since each weighs in a vote. */
async function relabelled({ store }: Service, ref: ProblemRef, labels: Settlement["labels"] = {}): Promise<Solution[]> {
  if (Object.keys(labels).length === 0) return [];
  const { problem, key } = await readProblem(store, ref);
  const rollouts = await readRollouts(store, key);
  return Object.entries(labels).flatMap(([id, label]) => {
    const copies = problem.solutions.filter((solution) => solutionId(solution) === id);
    const found = copies.length > 0 ? copies : rollouts.filter((rollout) => rollout.id === id);
    if (found.length === 0) throw new NearmissError("not_found", `labels: there is no solution ${JSON.stringify(id)}`);
    return found.map(({ language, code }) => ({ language, code, label }));
  });
}

/** Applies all but the solutions, which it returns so that they are stored together. */
async function apply(service: Service, dataset: string, settlement: Settlement): Promise<Solution[]> {
  const {
    problem_id: id,
    place: _place,
    review: _review,
    labels,
    solutions = [],
    disable = [],
    reason,
    ...attached
  } = settlement;
  const ref = { dataset, id };
  const labelled = await relabelled(service, ref, labels);
  await withRescore(service, ref, async () => {
    if (Object.keys(attached).length > 0) await attachTriedPrograms(service, ref, attached);
    for (const test of disable) await disableTest(service.store, ref, test, reason);
  });
  return [...labelled, ...solutions];
}

/** Reads the files once through, so that a slip in them changes nothing. */
async function checkFiles({ store }: Service, dataset: string, sources: Source[]): Promise<void> {
  const ids = new Set<string>();
  for await (const { problem_id: id, place } of settlementsIn(sources)) {
    if (ids.has(id)) throw invalid(`${place}: problem_id: an earlier row also has ${JSON.stringify(id)}`);
    ids.add(structuredClone(id));
  }
  if (ids.size === 0) throw invalid("the file has no rows");
  await demandProblems(store, dataset, [...ids]);
}

/**
 * Applies a curator's decisions on many problems. A row whose program does not work is reported, and the others go on.
 * Applying a file again changes nothing.
 */
export async function settleProblems(
  service: Service,
  dataset: string,
  sources: Source[],
  signal?: AbortSignal,
): Promise<SettleReport> {
  await checkFiles(service, dataset, sources);
  const report: SettleReport = { dataset, settled: 0, untouched: 0, changes: {}, failed: [] };
  const added: [id: string, solutions: Solution[]][] = [];
  async function attempt(
    settlement: Settlement,
  ): Promise<{ settlement: Settlement; solutions?: Solution[]; error?: string }> {
    signal?.throwIfAborted();
    try {
      return { settlement, solutions: await apply(service, dataset, settlement) };
    } catch (error) {
      if (!isFaultOfProblem(error)) throw error;
      return { settlement, error: error.message };
    }
  }
  const ahead = 2 * service.sandbox.stats().workers;
  for await (const { settlement, solutions = [], error } of inOrder(settlementsIn(sources), ahead, attempt)) {
    const { problem_id, place, review: _review, reason: _reason, ...changes } = settlement;
    const fields = error === undefined ? Object.keys(changes) : [];
    if (error !== undefined) report.failed.push({ problem_id, place, error });
    else report[fields.length > 0 ? "settled" : "untouched"]++;
    for (const field of fields) report.changes[field] = (report.changes[field] ?? 0) + 1;
    if (solutions.length > 0) added.push([problem_id, solutions]);
  }
  if (added.length === 0) return report;
  await importDataset(service.store, dataset, {}, async (stage) => {
    for (const [id, solutions] of added) for (const solution of solutions) await stage.addSolution(id, solution);
  });
  return report;
}
