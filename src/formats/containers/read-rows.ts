import { NearmissError } from "../../domain/errors.js";
import { readJson } from "./read-json.js";
import { invalid, type Source, type SourceRow } from "./row.js";

/** The rows of one file. A file that cannot be read to its end is an error, since nobody can list what it lost. */
export async function* readRows(source: Source): AsyncGenerator<SourceRow> {
  try {
    yield* readJson(source);
  } catch (error) {
    if (!(error instanceof NearmissError)) throw error;
    throw invalid(`${source.name}${error.message.startsWith("line ") ? "," : ":"} ${error.message}`);
  }
}
