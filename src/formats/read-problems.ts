import { checkShape } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";
import { contentHash } from "../domain/hash.js";
import { type Problem, problemSchema } from "../domain/problem.js";
import { parseRow } from "./columns.js";
import { readRows } from "./containers/read-rows.js";
import { invalid } from "./containers/row.js";
import { listSources } from "./containers/sources.js";
import { NEARMISS_JSON, nearmiss } from "./nearmiss.js";
import { FORMATS } from "./registry.js";

/** All the problems of a file or folder, in memory. The first bad row is an error. */
export async function readProblems(path: string): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const source of await listSources(path)) {
    for await (const given of readRows(source)) {
      try {
        const row = parseRow(given);
        const format = FORMATS.find(({ reader }) => reader?.recognises(row));
        if (!format?.reader) throw invalid("no known format has these columns");
        const draft = await format.reader.read(format === nearmiss ? parseRow(given, NEARMISS_JSON) : row, {
          leaveOut() {},
        });
        problems.push(checkShape(problemSchema, { ...draft, id: draft.id ?? contentHash(draft).slice(0, 16) }));
      } catch (error) {
        throw error instanceof NearmissError ? invalid(`${given.place}: ${error.message}`) : error;
      }
    }
  }
  return problems;
}
