import { z } from "zod";
import { valueSchema } from "../domain/test.js";
import { chatColumn, chatOf, statementIn } from "./chat.js";
import { columnReader, hasColumns, idColumn } from "./columns.js";
import type { Format } from "./format.js";
import { problemFromGroundTruth } from "./ground-truth.js";
import { groundTruthOf } from "./write-ground-truth.js";

const columns = z.object({ problem_id: idColumn.optional(), ground_truth: valueSchema });

export const trl: Format = {
  name: "trl",
  reader: {
    repeats: ["prompt", "messages"],
    ...columnReader(
      columns,
      (row) => hasColumns(row, "ground_truth"),
      ({ problem_id, ground_truth }, _context, row) => ({
        ...problemFromGroundTruth(
          ground_truth,
          "ground_truth",
          statementIn(chatColumn.safeParse(row.prompt ?? row.messages).data),
        ),
        id: problem_id,
      }),
    ),
  },
  writer: {
    trainer: true,
    write: (problem, context) => ({
      problem_id: problem.id,
      prompt: chatOf(problem),
      ground_truth: context.reference ?? groundTruthOf(problem, context),
    }),
  },
};
