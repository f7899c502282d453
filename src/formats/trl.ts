import { z } from "zod";
import { valueSchema } from "../domain/test.js";
import { chatColumn, statementIn } from "./chat.js";
import { columnReader, hasColumns, idColumn } from "./columns.js";
import type { Format } from "./format.js";
import { problemFromGroundTruth } from "./ground-truth.js";

const columns = z.object({ problem_id: idColumn.optional(), ground_truth: valueSchema });

export const trl: Format = {
  name: "trl",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "ground_truth"),
    ({ problem_id, ground_truth }, _context, row) => ({
      ...problemFromGroundTruth(ground_truth),
      id: problem_id,
      statement: statementIn(chatColumn.safeParse(row.prompt ?? row.messages).data),
    }),
  ),
};
