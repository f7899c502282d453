import { open, rename, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { describeIssue } from "../domain/check-shape.js";
import { type ErrorBody, NearmissError } from "../domain/errors.js";
import type { GradeOptions, GradeReply } from "../domain/grading.js";
import { withFloatReward } from "../domain/grading.js";
import { stringifyJson } from "../domain/json.js";
import { type SolutionRow, streamSolutions } from "../formats/read-solutions.js";
import { type GradeRequest, requestOptionsSchema } from "../service/grading/grade-request.js";
import type { Client } from "./client.js";
import type { ClientOptions } from "./define-command.js";
import { withPartialFolder } from "./partial-folder.js";
import { startProgress } from "./progress.js";
import { printTable } from "./table.js";
import { count, percent, print, printJson } from "./terminal.js";

const BATCH_ITEMS = 64;
const BATCH_CHARACTERS = 4 * 1024 * 1024;
/** While one batch waits on its slowest solution, the next ones keep the workers busy. */
const BATCHES_AT_ONCE = 4;

export interface GradeCommandOptions extends ClientOptions, Pick<GradeOptions, "reward" | "stepwise" | "penalties"> {
  solutions: string;
  out: string;
  suite: GradeRequest["suite"];
  errorRates?: Record<string, number>;
  speedBonus?: number;
  maxTimeouts?: number;
  stopAtFirstFailure?: boolean;
  details?: boolean;
  cache: boolean;
}

type Result = GradeReply | ErrorBody;
type Fill = (write: (text: string) => Promise<void>) => Promise<void>;

interface GradedBatch {
  rows: SolutionRow[];
  results: Result[];
}

export function requestOptionsOf(options: GradeCommandOptions, command: Command): GradeRequest {
  const { reward, stepwise, penalties, details, cache } = options;
  const parsed = requestOptionsSchema.safeParse({
    reward,
    stepwise,
    penalties,
    details,
    cache,
    error_rates: options.errorRates,
    speed_bonus: options.speedBonus,
    max_timeouts: options.maxTimeouts,
    stop_at_first_failure: options.stopAtFirstFailure,
    // A file is not a training run, and may hold solutions that evolve must not see.
    record: false,
  });
  return parsed.success ? { ...parsed.data, suite: options.suite } : command.error(describeIssue(parsed.error));
}

async function* batchesOf(rows: AsyncIterable<SolutionRow>): AsyncGenerator<SolutionRow[]> {
  let batch: SolutionRow[] = [];
  let characters = 0;
  for await (const row of rows) {
    batch.push(row);
    characters += (row.code ?? row.completion ?? "").length;
    if (batch.length < BATCH_ITEMS && characters < BATCH_CHARACTERS) continue;
    yield batch;
    batch = [];
    characters = 0;
  }
  if (batch.length > 0) yield batch;
}

async function gradeBatch(client: Client, items: GradeRequest[]): Promise<Result[]> {
  try {
    return (await client.post<{ results: Result[] }>("/grade/batch", { items })).results;
  } catch (error) {
    // The server's limits may be lower than ours.
    if (items.length === 1 || !(error instanceof NearmissError && error.code === "too_large")) throw error;
    const half = Math.ceil(items.length / 2);
    return [...(await gradeBatch(client, items.slice(0, half))), ...(await gradeBatch(client, items.slice(half)))];
  }
}

async function* gradeRows(
  client: Client,
  dataset: string,
  rows: AsyncIterable<SolutionRow>,
  options: GradeRequest,
): AsyncGenerator<GradedBatch> {
  const sent: Promise<GradedBatch>[] = [];
  for await (const batch of batchesOf(rows)) {
    const items = batch.map(({ problem_id, code, completion, language }) => ({
      ...options,
      problem: `${dataset}:${problem_id}`,
      language,
      ...(code === undefined ? { completion } : { code }),
    }));
    const graded = gradeBatch(client, items).then((results) => ({ rows: batch, results }));
    // Its failure is met when its turn comes, below.
    graded.catch(() => undefined);
    if (sent.push(graded) === BATCHES_AT_ONCE) yield await (sent.shift() as Promise<GradedBatch>);
  }
  for (const graded of sent) yield await graded;
}

/** Reads the file through, so that a bad row is met before any work is done. A pipe can be read only once. */
async function countRows(path: string, signal: AbortSignal): Promise<number | undefined> {
  const found = await stat(path).catch(() => undefined);
  if (found && !found.isFile() && !found.isDirectory()) return undefined;
  let rows = 0;
  for await (const _ of streamSolutions(path)) {
    signal.throwIfAborted();
    rows++;
  }
  return rows;
}

/** The file appears whole or not at all. A pipe or a device cannot be replaced, so it is written in place. */
async function writeWhole(path: string, fill: Fill): Promise<void> {
  async function append(to: string): Promise<void> {
    const file = await open(to, "a").catch((error: Error) => {
      throw new NearmissError("invalid_input", `cannot write ${path}: ${error.message.split(",")[0]}`);
    });
    await fill((text) => file.appendFile(text)).finally(() => file.close());
  }
  const existing = await stat(path).catch(() => undefined);
  if (existing && (!existing.isFile() || /^\/dev\/(?:std|fd\/)/.test(path))) return append(path);
  await withPartialFolder(path, async (folder) => {
    await append(join(folder, "data"));
    await rename(join(folder, "data"), path);
  });
}

class Tally {
  readonly verdicts: Record<string, number> = {};
  graded = 0;
  errors = 0;
  rewards = 0;
  firstError: string | undefined;

  add(result: Result, row: SolutionRow): void {
    if ("error" in result) {
      this.errors++;
      this.firstError ??= `${row.place}: ${result.error.message}`;
      return;
    }
    this.graded++;
    this.rewards += result.reward;
    this.verdicts[result.verdict] = (this.verdicts[result.verdict] ?? 0) + 1;
  }
}

function report({ graded, errors, rewards, verdicts }: Tally, { out, json }: GradeCommandOptions): void {
  const meanReward = rewards / graded;
  if (json) {
    printJson({ graded, errors, mean_reward: meanReward, verdicts, out });
    return;
  }
  const rows = Object.entries(verdicts).sort(([, one], [, other]) => other - one);
  printTable(
    ["verdict", "solutions", "share"],
    rows.map(([verdict, amount]) => [verdict, amount, percent(amount / graded)]),
  );
  print(`\nGraded ${count(graded, "solution")}, with a mean reward of ${meanReward.toFixed(3)}. Wrote ${out}.`);
}

export async function gradeFile(
  client: Client,
  dataset: string,
  options: GradeCommandOptions,
  requestOptions: GradeRequest,
): Promise<void> {
  if (dataset.includes(":")) throw new NearmissError("invalid_input", "a dataset's name has no colon");
  const total = await countRows(options.solutions, client.signal);
  const tally = new Tally();
  const progress = startProgress("grading");
  await writeWhole(options.out, async (write) => {
    const solutions = streamSolutions(options.solutions);
    for await (const { rows, results } of gradeRows(client, dataset, solutions, requestOptions)) {
      const lines = results.map((result, at) => {
        const row = rows[at] as SolutionRow;
        tally.add(result, row);
        return `${stringifyJson({ problem_id: row.problem_id, ...("error" in result ? result : withFloatReward(result)) })}\n`;
      });
      await write(lines.join(""));
      if (tally.graded > 0) progress.update(tally.graded + tally.errors, total);
    }
    if (tally.graded + tally.errors === 0) {
      throw new NearmissError("invalid_input", `${options.solutions} holds no solutions`);
    }
    if (tally.graded === 0) throw new NearmissError("invalid_input", `nothing was graded: ${tally.firstError}`);
  }).finally(() => progress.finish());
  report(tally, options);
  if (tally.errors > 0) {
    const failed = `${count(tally.errors, "solution")} got an error in place of a verdict`;
    throw new NearmissError("invalid_input", `${failed}; the first: ${tally.firstError}`);
  }
}
