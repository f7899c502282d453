import { open, rename, rm, stat } from "node:fs/promises";
import type { Command } from "commander";
import { describeIssue } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";
import type { GradeOptions, GradeReply } from "../domain/grading.js";
import { stringifyJson } from "../domain/json.js";
import { readSolutions, type SolutionRow } from "../formats/read-solutions.js";
import type { ErrorBody } from "../server/replies.js";
import { type GradeRequest, requestOptionsSchema } from "../service/grading/grade-request.js";
import type { Client } from "./client.js";
import type { ClientOptions } from "./define-command.js";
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
  speedBonus?: number;
  maxTimeouts?: number;
  stopAtFirstFailure?: boolean;
  details?: boolean;
  cache: boolean;
}

type Result = GradeReply | ErrorBody;

export function requestOptionsOf(options: GradeCommandOptions, command: Command): GradeRequest {
  const { reward, stepwise, penalties, details, cache } = options;
  const parsed = requestOptionsSchema.safeParse({
    reward,
    stepwise,
    penalties,
    details,
    cache,
    speed_bonus: options.speedBonus,
    max_timeouts: options.maxTimeouts,
    stop_at_first_failure: options.stopAtFirstFailure,
    // A file is not a training run, and may hold solutions that evolve must not see.
    record: false,
  });
  return parsed.success ? { ...parsed.data, suite: options.suite } : command.error(describeIssue(parsed.error));
}

function* batchesOf(rows: SolutionRow[]): Generator<SolutionRow[]> {
  let batch: SolutionRow[] = [];
  let characters = 0;
  for (const row of rows) {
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
  rows: SolutionRow[],
  options: GradeRequest,
): AsyncGenerator<Result[]> {
  const sent: Promise<Result[]>[] = [];
  for (const batch of batchesOf(rows)) {
    const items = batch.map(({ problem_id, code, completion, language }) => ({
      ...options,
      problem: `${dataset}:${problem_id}`,
      language,
      ...(code === undefined ? { completion } : { code }),
    }));
    const results = gradeBatch(client, items);
    // Its failure is met when its turn comes, below.
    results.catch(() => undefined);
    if (sent.push(results) === BATCHES_AT_ONCE) yield await (sent.shift() as Promise<Result[]>);
  }
  for (const results of sent) yield await results;
}

/** The file appears whole or not at all. A pipe or a device cannot be replaced, so it is written in place. */
async function writeWhole(
  path: string,
  fill: (write: (text: string) => Promise<void>) => Promise<void>,
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  const inPlace = path.startsWith("/dev/") || (existing && !existing.isFile());
  const partial = inPlace ? path : `${path}.${process.pid}.partial`;
  const file = await open(partial, inPlace ? "a" : "w").catch((error: Error) => {
    throw new NearmissError("invalid_input", `cannot write ${path}: ${error.message.split(",")[0]}`);
  });
  try {
    await fill((text) => file.appendFile(text)).finally(() => file.close());
    if (!inPlace) await rename(partial, path);
  } finally {
    if (!inPlace) await rm(partial, { force: true });
  }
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
  const rows = await readSolutions(options.solutions);
  if (rows.length === 0) throw new NearmissError("invalid_input", `${options.solutions} holds no solutions`);
  const tally = new Tally();
  const progress = startProgress("grading");
  await writeWhole(options.out, async (write) => {
    let done = 0;
    for await (const results of gradeRows(client, dataset, rows, requestOptions)) {
      const lines = results.map((result) => {
        const row = rows[done++] as SolutionRow;
        tally.add(result, row);
        return `${stringifyJson({ problem_id: row.problem_id, ...result })}\n`;
      });
      await write(lines.join(""));
      if (tally.graded > 0) progress.update(done, rows.length);
    }
    if (tally.graded === 0) throw new NearmissError("invalid_input", `nothing was graded: ${tally.firstError}`);
  }).finally(() => progress.finish());
  report(tally, options);
  if (tally.errors > 0) {
    const failed = `${count(tally.errors, "solution")} got an error in place of a verdict`;
    throw new NearmissError("invalid_input", `${failed}; the first: ${tally.firstError}`);
  }
}
