import { basename } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { NearmissError } from "../domain/errors.js";
import { LIMITS } from "../domain/limits.js";
import { isStdio, type Suite } from "../domain/problem.js";
import { readText } from "../formats/containers/decode.js";
import { readRows } from "../formats/containers/read-rows.js";
import { invalid, type Source, type SourceRow } from "../formats/containers/row.js";
import { findPackages } from "../formats/packages/find-packages.js";
import { isBadRow, type Remark, streamProblems } from "../formats/read-problems.js";
import { parseSolutionRow } from "../formats/read-solutions.js";
import { parseColumnMap } from "../formats/table.js";
import { hasStatement } from "../formats/task-text.js";
import { programOf } from "../grade/grade-solution.js";
import { type Stage, importDataset as storeImport } from "../store/import.js";
import { readProblem } from "../store/problems.js";
import { checkSample, ReferenceSample } from "./check-references.js";
import type { ImportReport } from "./import-report.js";
import type { Service } from "./service.js";
import { withTightHeap } from "./tight-heap.js";

export interface ImportRequest {
  dataset: string;
  problems?: Source[];
  solutions?: Source[];
  /** The user's `testlib.h`. */
  testlib?: Source;
  format?: string;
  /** Texts such as `statement=body`. */
  columns?: string[];
  /** How many problems to run a reference on afterwards. */
  check?: number;
  skipInvalid?: boolean;
  skipGenerated?: boolean;
  /** Where the data comes from, for the dataset card. Default: the files' names. */
  source?: string;
  signal?: AbortSignal;
  onProgress?(rows: number): void;
}

const MAX_LISTED_ROWS = 10_000;
const MAX_LISTED_IDS = 100;
const MAX_ERROR_LENGTH = 400;
const TURN_MS = 20;

/** As much of a suite as decides how a solution is read. */
function outlineOf(suite: Suite): Suite {
  const scripts = suite.tests.some((test) => "script" in test);
  const test = isStdio(suite) ? { input: "", output: "" } : scripts ? { script: "" } : { args: [], expected: null };
  return { entry_point: suite.entry_point, prompt: suite.prompt, language: suite.language, tests: [test] };
}

function sourceName({ problems = [], solutions = [] }: ImportRequest): string {
  const { packages, others } = findPackages(problems);
  const names = [
    ...new Set([...packages.map(({ files }) => files), ...others, ...solutions].map(({ name }) => basename(name))),
  ];
  return names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}

async function readTestlib(source: Source | undefined): Promise<string | undefined> {
  const text = source && (await readText(source.path));
  if (text === undefined || (text.includes("registerTestlibCmd") && text.length <= LIMITS.codeBytes)) return text;
  throw invalid(`${source?.name}: this is not testlib.h`);
}

/** One import's walk through its rows, which keeps the counts for its report. */
class ImportRun {
  readonly counts = { problems: 0, tests: 0, skipped: 0 };
  readonly formats: Record<string, number> = {};
  readonly remarks: Record<Remark["kind"], Record<string, number>> = { left_out: {}, adjusted: {}, unused: {} };
  readonly noStatement: ImportReport["no_statement"] = { count: 0, ids: [] };
  readonly sample: ReferenceSample;
  readonly skippedRows: ImportReport["skipped_rows"] = [];
  readonly #service: Service;
  readonly #request: ImportRequest;
  readonly #outlines = new Map<string, Suite>();
  #rows = 0;
  #turnStarted = performance.now();

  constructor(service: Service, request: ImportRequest) {
    this.#service = service;
    this.#request = request;
    this.sample = new ReferenceSample(request.check ?? 0);
  }

  async fill(stage: Stage): Promise<void> {
    const { problems = [], solutions = [], format, columns = [], skipGenerated } = this.#request;
    const options = {
      format,
      columns: parseColumnMap(columns),
      skipGenerated,
      sandbox: this.#service.sandbox,
      testlib: await readTestlib(this.#request.testlib),
    };
    for await (const read of streamProblems(problems, options)) {
      await this.#take(read.place, async () => {
        if ("error" in read) throw new NearmissError(read.tooLarge ? "too_large" : "invalid_input", read.error);
        const { problem } = read;
        if ((await stage.addProblem(problem)) === "duplicate") return this.#leaveOut("repeated rows");
        if (solutions.length > 0) this.#outlines.set(problem.id, outlineOf(problem));
        if (!hasStatement(problem) && ++this.noStatement.count <= MAX_LISTED_IDS) this.noStatement.ids.push(problem.id);
        this.sample.offer(problem.id, problem.solutions);
        this.counts.problems++;
        this.counts.tests += problem.tests.length;
        this.formats[read.format] = (this.formats[read.format] ?? 0) + 1;
        for (const remark of read.remarks) this.#count(remark);
      });
    }
    if (problems.length > 0 && this.counts.problems === 0) throw this.#nothingIn(problems);
    const [rows, skipped] = [this.#rows, this.counts.skipped];
    for (const source of solutions) {
      for await (const row of readRows(source)) await this.#take(row.place, () => this.#addSolution(row, stage));
    }
    if (problems.length === 0 && this.#rows - rows === this.counts.skipped - skipped) throw this.#nothingIn(solutions);
    this.#request.signal?.throwIfAborted();
  }

  #nothingIn(sources: Source[]): NearmissError {
    const [first] = this.skippedRows;
    if (first) return invalid(`every row is bad; the first is ${first.place}: ${first.error}`);
    return invalid(`${sources.length === 1 ? `${sources[0]?.name}: the file has` : "the files have"} no rows`);
  }

  #count({ kind, what, count }: Remark): void {
    this.remarks[kind][what] = (this.remarks[kind][what] ?? 0) + count;
  }

  #leaveOut(what: string): void {
    this.#count({ kind: "left_out", what, count: 1 });
  }

  async #take(place: string, add: () => Promise<void>): Promise<void> {
    const { signal, skipInvalid, onProgress } = this.#request;
    signal?.throwIfAborted();
    try {
      await add();
    } catch (error) {
      if (!isBadRow(error)) throw error;
      const message = error.message.slice(0, MAX_ERROR_LENGTH);
      if (!skipInvalid)
        throw new NearmissError(error.code === "too_large" ? error.code : "invalid_input", `${place}: ${message}`);
      if (++this.counts.skipped <= MAX_LISTED_ROWS) this.skippedRows.push({ place, error: message });
    }
    this.#rows++;
    onProgress?.(this.#rows);
    // A server goes on grading while it imports.
    if (performance.now() - this.#turnStarted < TURN_MS) return;
    await nextTurn();
    this.#turnStarted = performance.now();
  }

  async #outline(id: string): Promise<Suite> {
    const { dataset } = this.#request;
    const known = this.#outlines.get(id);
    if (known) return known;
    const stored = await readProblem(this.#service.store, { dataset, id }).catch((error: unknown) => {
      if (!(error instanceof NearmissError && error.code === "not_found")) throw error;
      throw invalid(`problem_id: dataset ${JSON.stringify(dataset)} has no problem ${JSON.stringify(id)}`);
    });
    const outline = outlineOf(stored.problem);
    this.#outlines.set(id, outline);
    return outline;
  }

  async #addSolution(given: SourceRow, stage: Stage): Promise<void> {
    const row = parseSolutionRow(given);
    if ("unrunnable" in row) return this.#leaveOut(`solutions in ${row.unrunnable.slice(0, 40)}`);
    const program = programOf(await this.#outline(row.problem_id), row);
    if (!program) return this.#leaveOut("completions with no code");
    const solution = row.label ? { ...program, label: row.label } : program;
    await stage.addSolution(row.problem_id, solution);
    this.sample.offer(row.problem_id, [solution]);
  }
}

/** Reads files into a dataset, which it creates if need be. Everything is stored, or nothing is. */
export async function importDataset(service: Service, request: ImportRequest): Promise<ImportReport> {
  const { dataset, problems, solutions, source = sourceName(request) } = request;
  if (!problems?.length && !solutions?.length)
    throw new NearmissError("bad_request", "give a file of problems or of solutions");
  const run = new ImportRun(service, request);
  const stored = await withTightHeap(() => storeImport(service.store, dataset, { source }, (stage) => run.fill(stage)));
  return {
    ...{ dataset, formats: run.formats, ...run.counts, ...stored, ...run.remarks },
    no_statement: run.noStatement,
    check: await checkSample(service, dataset, run.sample, request.signal),
    skipped_rows: run.skippedRows,
  };
}
