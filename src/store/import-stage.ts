import { and, asc, eq, inArray, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import { contentHash } from "../domain/hash.js";
import type { Problem } from "../domain/problem.js";
import type { Solution } from "../domain/program.js";
import { type Drafts, draft, readBlobs, writeBlobs } from "./blobs.js";
import { mergeSolutions } from "./merge-solutions.js";
import type { Details } from "./problems.js";
import { datasets, problems, staged, stagedSolutions } from "./schema.js";
import type { Store } from "./store.js";
import { draftSuite, unknownProblem } from "./suites.js";

const MAX_ID_BYTES = 1000;
const TITLE_LENGTH = 160;
const FLUSH_BYTES = 4 * 1024 * 1024;
const FLUSH_ROWS = 250;

function titleOf({ statement, prompt, entry_point }: Problem): string {
  // A prompt says what it wants in its last docstring or comment.
  const source = statement ?? prompt ?? entry_point ?? "";
  const comment = [...source.slice(0, 20_000).matchAll(/("""|'''|\/\*+)([\s\S]*?)(?:"""|'''|\*\/)/g)].at(-1)?.[2];
  const text = ((source === prompt && comment) || source).slice(0, TITLE_LENGTH * 4);
  return text.replace(/\s+/g, " ").trim().slice(0, TITLE_LENGTH);
}

/** Buffers the rows of one import, and writes them where nobody can see them yet. */
export class ImportStage {
  readonly #store: Store;
  readonly #key: number;
  readonly #dataset: string;
  /** A short hash of each staged problem, by its id. */
  readonly #seen = new Map<string, string>();
  /** How many bytes of solutions each problem has been given. */
  readonly #attachedBytes = new Map<string, number>();
  #drafts: Drafts = new Map();
  #rows: (typeof staged.$inferInsert)[] = [];
  #solutions = new Map<string, Solution[]>();
  #bytes = 0;
  #flushes = 0;
  #solutionCount = 0;
  #writing: Promise<void> = Promise.resolve();

  constructor(store: Store, key: number, dataset: string) {
    this.#store = store;
    this.#key = key;
    this.#dataset = dataset;
  }

  async addProblem(problem: Problem): Promise<"staged" | "duplicate"> {
    const { id, statement, spec, validator, generator, extra } = problem;
    if (Buffer.byteLength(JSON.stringify(id)) > MAX_ID_BYTES) {
      throw new NearmissError("invalid_input", `id: longer than ${MAX_ID_BYTES} bytes`);
    }
    const drafts: Drafts = new Map();
    const hashes = {
      suite: draftSuite(drafts, problem),
      details: draft(drafts, { statement, spec, validator, generator, extra } satisfies Details),
      solutions: draft(drafts, problem.solutions),
    };
    const content = Buffer.from(contentHash(hashes), "hex").toString("latin1", 0, 12);
    const earlier = this.#seen.get(id);
    if (earlier === content) return "duplicate";
    if (earlier)
      throw new NearmissError("invalid_input", `id: an earlier, different row also has ${JSON.stringify(id)}`);
    this.#rows.push({
      import_key: this.#key,
      id,
      position: this.#seen.size,
      title: titleOf(problem),
      tests: problem.tests.length,
      solution_count: problem.solutions.length,
      ...hashes,
    });
    // An id that was cut from a line would keep the whole line alive.
    this.#seen.set(structuredClone(id), content);
    this.#solutionCount += problem.solutions.length;
    for (const [hash, body] of drafts) {
      this.#drafts.set(hash, body);
      this.#bytes += body.length;
    }
    await this.#flushIfFull();
    return "staged";
  }

  async addSolution(id: string, solution: Solution): Promise<void> {
    if (!this.#seen.has(id) && !this.#attachedBytes.has(id) && (await this.#stored([id])).length === 0) {
      throw unknownProblem({ dataset: this.#dataset, id });
    }
    this.#attachedBytes.set(id, (this.#attachedBytes.get(id) ?? 0) + solution.code.length);
    const list = this.#solutions.get(id) ?? [];
    this.#solutions.set(id, list);
    list.push(solution);
    this.#solutionCount++;
    this.#bytes += solution.code.length + 64;
    await this.#flushIfFull();
  }

  /** Writes what is left, and returns how many solutions came. */
  async finish(): Promise<number> {
    await this.#flush();
    await this.#writing;
    let ids: string[] = [];
    let bytes = 0;
    for (const [id, size] of this.#attachedBytes) {
      ids.push(id);
      bytes += size;
      if (ids.length < FLUSH_ROWS && bytes < FLUSH_BYTES) continue;
      await this.#attach(ids);
      ids = [];
      bytes = 0;
    }
    if (ids.length > 0) await this.#attach(ids);
    return this.#solutionCount;
  }

  #stored(ids: string[]): Promise<{ id: string; attached: string | null }[]> {
    return this.#store.db
      .select({ id: problems.id, attached: problems.attached })
      .from(problems)
      .innerJoin(datasets, eq(datasets.key, problems.dataset_key))
      .where(and(eq(datasets.name, this.#dataset), inArray(problems.id, ids)));
  }

  async #flushIfFull(): Promise<void> {
    if (this.#bytes >= FLUSH_BYTES || this.#rows.length + this.#solutions.size >= FLUSH_ROWS) await this.#flush();
  }

  /** One batch is written while the caller reads the next. A failed write fails every later call, and `finish`. */
  async #flush(): Promise<void> {
    await this.#writing;
    const position = this.#flushes++;
    const lists = [...this.#solutions].map(([id, solutions]) => ({ import_key: this.#key, id, position, solutions }));
    this.#writing = this.#write(this.#drafts, this.#rows, lists);
    this.#writing.catch(() => {});
    this.#drafts = new Map();
    this.#rows = [];
    this.#solutions = new Map();
    this.#bytes = 0;
  }

  async #write(
    drafts: Drafts,
    rows: (typeof staged.$inferInsert)[],
    lists: (typeof stagedSolutions.$inferInsert)[],
  ): Promise<void> {
    await writeBlobs(this.#store, this.#key, drafts);
    if (rows.length > 0) await this.#store.db.insert(staged).values(rows);
    if (lists.length > 0) await this.#store.db.insert(stagedSolutions).values(lists);
  }

  /** Merges the staged solutions of some problems with those that earlier imports attached. */
  async #attach(ids: string[]): Promise<void> {
    const { db } = this.#store;
    const theirs = and(eq(stagedSolutions.import_key, this.#key), inArray(stagedSolutions.id, ids));
    const lists = await db.select().from(stagedSolutions).where(theirs).orderBy(asc(stagedSolutions.position));
    const bases = new Map((await this.#stored(ids)).map(({ id, attached }) => [id, attached]));
    const read = await readBlobs(this.#store, [...bases.values()]);
    const drafts: Drafts = new Map();
    const rows = ids.map((id) => {
      const base = bases.get(id) ?? null;
      const added = lists.filter((list) => list.id === id).flatMap((list) => list.solutions as Solution[]);
      const merged = mergeSolutions(base ? read<Solution[]>(base) : [], added);
      const attached = draft(drafts, merged);
      return { import_key: this.#key, id, position: 0, attached, attached_count: merged.length, attached_base: base };
    });
    await writeBlobs(this.#store, this.#key, drafts);
    await db
      .insert(staged)
      .values(rows)
      .onConflictDoUpdate({
        target: [staged.import_key, staged.id],
        set: {
          attached: sql`excluded.attached`,
          attached_count: sql`excluded.attached_count`,
          attached_base: sql`excluded.attached_base`,
        },
      });
    await db.delete(stagedSolutions).where(theirs);
  }
}
