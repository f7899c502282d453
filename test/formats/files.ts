import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { listSources } from "../../src/formats/containers/sources.js";
import { writeRows } from "../../src/formats/containers/write-rows.js";
import { streamProblems } from "../../src/formats/read-problems.js";
import { writableFormat, writeProblem } from "../../src/formats/write-problem.js";

export const folder = mkdtempSync(join(tmpdir(), "nearmiss-formats-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

let count = 0;

export function save(content: string | Buffer, name = `file-${count++}`): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function saveRows(...rows: unknown[]): string {
  return save(rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}

export async function saveAs(container, rows, writer = {}): Promise<string> {
  const path = join(folder, `file-${count++}`);
  async function* stream() {
    yield* rows;
  }
  await writeRows(stream(), path, container, { write: () => ({}), ...writer });
  return path;
}

export async function readAll(path: string, options = {}) {
  const results = [];
  for await (const result of streamProblems(await listSources(path), options)) results.push(result);
  return results;
}

export async function readOne(row: unknown, options = {}) {
  return (await readAll(saveRows(row), options))[0];
}

export function rowOf(format: string, problem, context = {}) {
  return writeProblem(writableFormat(format), problem, {
    dataset: "set",
    index: 0,
    typed: false,
    caveat() {},
    wrote() {},
    ...context,
  })[0];
}

/** The problems of a file as an import reads them. The first bad row is an error. */
export async function problemsIn(path: string, options = {}) {
  return (await readAll(path, options)).map(({ place, error, problem }) => {
    if (error) throw new Error(`${place}: ${error}`);
    return problem;
  });
}
