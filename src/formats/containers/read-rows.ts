import { open } from "node:fs/promises";
import { NearmissError } from "../../domain/errors.js";
import { readJson } from "./read-json.js";
import { invalid, type Source, type SourceRow } from "./row.js";

async function isParquet(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    // A pipe can be read only once, and cannot hold Parquet, which is read from its end.
    if (!(await file.stat()).isFile()) return false;
    return (await file.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString() === "PAR1";
  } finally {
    await file.close();
  }
}

/** Nothing in its content tells CSV from broken JSON, so it goes by its name. */
async function readerOf({ name, path }: Source): Promise<(source: Source) => AsyncGenerator<SourceRow>> {
  if (await isParquet(path)) return (await import("./read-parquet.js")).readParquet;
  return /\.[ct]sv(?:\.gz)?$/i.test(name) ? (await import("./read-csv.js")).readCsv : readJson;
}

/** The rows of one file. A file that cannot be read to its end is an error, since nobody can list what it lost. */
export async function* readRows(source: Source): AsyncGenerator<SourceRow> {
  try {
    yield* (await readerOf(source))(source);
  } catch (error) {
    if (!(error instanceof NearmissError)) throw error;
    throw invalid(`${source.name}${error.message.startsWith("line ") ? "," : ":"} ${error.message}`);
  }
}
