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

/** The rows of one file. A file that cannot be read to its end is an error, since nobody can list what it lost. */
export async function* readRows(source: Source): AsyncGenerator<SourceRow> {
  try {
    const read = (await isParquet(source.path)) ? (await import("./read-parquet.js")).readParquet : readJson;
    yield* read(source);
  } catch (error) {
    if (!(error instanceof NearmissError)) throw error;
    throw invalid(`${source.name}${error.message.startsWith("line ") ? "," : ":"} ${error.message}`);
  }
}
