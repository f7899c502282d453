import { z } from "zod";
import { checkShape } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";
import type { Submission } from "../domain/grading.js";
import { LANGUAGES, languageNamed } from "../domain/languages/index.js";
import { type Solution, solutionSchema } from "../domain/program.js";
import { idColumn, parseRow } from "./columns.js";
import { readRows } from "./containers/read-rows.js";
import { invalid, type SourceRow } from "./containers/row.js";
import { listSources } from "./containers/sources.js";

/** A row of a solutions file. It has `code`, a whole program, or else `completion`, raw model text. */
export interface SolutionRow extends Submission, Pick<Solution, "label"> {
  problem_id: string;
  /** The file and line, for errors. */
  place: string;
}

const columns = z.object({
  problem_id: idColumn.optional(),
  task_id: idColumn.optional(),
  code: z.string().optional(),
  solution: z.string().optional(),
  completion: z.string().optional(),
  language: z.string().optional(),
  label: solutionSchema.shape.label,
});

/** The row, or the name of its language where that cannot be run. */
export function parseSolutionRow(given: SourceRow): SolutionRow | { unrunnable: string } {
  const row = checkShape(columns, parseRow(given));
  const problem_id = row.problem_id ?? row.task_id;
  if (problem_id === undefined) throw invalid("problem_id: missing (or task_id)");
  const code = row.code ?? row.solution;
  if (code === undefined && row.completion === undefined) throw invalid("code: missing (or solution, or completion)");
  const language = row.language ? languageNamed(row.language) : undefined;
  if (row.language && !language) return { unrunnable: row.language };
  return {
    problem_id,
    ...(code === undefined ? { completion: row.completion } : { code }),
    ...(language && { language }),
    ...(row.label && { label: row.label }),
    place: given.place,
  };
}

/** The rows of a solutions file or folder, one at a time. The first bad row is an error. */
export async function* streamSolutions(path: string): AsyncGenerator<SolutionRow> {
  for (const source of await listSources(path)) {
    for await (const given of readRows(source)) {
      try {
        const row = parseSolutionRow(given);
        if ("unrunnable" in row) throw invalid(`language: ${row.unrunnable} is not one of ${LANGUAGES.join(", ")}`);
        yield row;
      } catch (error) {
        throw error instanceof NearmissError ? invalid(`${given.place}: ${error.message}`) : error;
      }
    }
  }
}

export async function readSolutions(path: string): Promise<SolutionRow[]> {
  const rows: SolutionRow[] = [];
  for await (const row of streamSolutions(path)) rows.push(row);
  return rows;
}
