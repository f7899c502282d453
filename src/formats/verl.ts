import { z } from "zod";
import { valueSchema } from "../domain/test.js";
import { chatColumn, chatOf, statementIn } from "./chat.js";
import { columnReader, fieldsOf, hasColumns, idColumn, jsonColumn } from "./columns.js";
import type { Format } from "./format.js";
import { problemFromGroundTruth } from "./ground-truth.js";
import { groundTruthOf } from "./write-ground-truth.js";

// `prompt` and `extra_info` are read too, but stay in `extra`, so that an export gives the trainer the same prompt.
const columns = z.object({ reward_model: jsonColumn(z.object({ ground_truth: valueSchema })) });

export const verl: Format = {
  name: "verl",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "reward_model"),
    ({ reward_model }, _context, row) => ({
      ...problemFromGroundTruth(
        reward_model.ground_truth,
        "reward_model.ground_truth",
        statementIn(chatColumn.safeParse(row.prompt).data),
      ),
      // Not `index`, which many datasets leave at 0 or restart in each shard.
      id: idColumn.safeParse(fieldsOf(row.extra_info ?? null)?.problem_id).data,
    }),
  ),
  writer: {
    trainer: true,
    write(problem, context) {
      const { data_source = context.dataset, ability = "code", extra_info = null } = problem.extra ?? {};
      return {
        data_source,
        prompt: chatOf(problem),
        ability,
        reward_model: { style: "rule", ground_truth: context.reference ?? groundTruthOf(problem, context) },
        extra_info: { split: "train", index: context.index, ...fieldsOf(extra_info), problem_id: problem.id },
      };
    },
  },
};
