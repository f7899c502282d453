import { z } from "zod";
import { valueSchema } from "../domain/test.js";
import { chatColumn, chatOf, statementIn } from "./chat.js";
import { columnReader, fieldsOf, hasColumns, idColumn, jsonColumn } from "./columns.js";
import type { Format, Reader } from "./format.js";
import { problemFromGroundTruth } from "./ground-truth.js";
import { groundTruthOf } from "./write-ground-truth.js";

const reward = jsonColumn(z.object({ ground_truth: valueSchema }));

/** `prompt` and `extra_info` are read too, but stay in `extra`, so that an export gives the trainer the same prompt. */
function readerOf(column: string): Reader {
  const reader = columnReader(
    z.object({ [column]: reward }),
    (row) => hasColumns(row, column),
    (given, _context, row) => ({
      ...problemFromGroundTruth(
        given[column]?.ground_truth ?? null,
        `${column}.ground_truth`,
        statementIn(chatColumn.safeParse(row.prompt).data),
      ),
      // Not `index`, which many datasets leave at 0 or restart in each shard.
      id: idColumn.safeParse(fieldsOf(row.extra_info ?? null)?.problem_id).data,
    }),
  );
  return { ...reader, repeats: ["prompt"] };
}

export const skyrl: Format = { name: "skyrl", reader: readerOf("reward_spec") };

export const verl: Format = {
  name: "verl",
  reader: readerOf("reward_model"),
  writer: {
    trainer: true,
    write(problem, context) {
      const { data_source = context.dataset, ability = "code", extra_info = null } = problem.extra ?? {};
      return {
        data_source,
        prompt: chatOf(problem),
        ability,
        reward_model: { style: "rule", ground_truth: context.reference ?? groundTruthOf(problem, context) },
        extra_info: {
          split: "train",
          index: context.index,
          ...fieldsOf(extra_info),
          ...(context.split && { split: context.split }),
          problem_id: problem.id,
        },
      };
    },
  },
};
