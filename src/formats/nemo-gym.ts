import { z } from "zod";
import { valueSchema } from "../domain/test.js";
import { chatColumn, statementIn } from "./chat.js";
import { columnReader, hasColumns, idColumn, jsonColumn } from "./columns.js";
import type { Format } from "./format.js";
import { problemFromGroundTruth } from "./ground-truth.js";

const columns = z.object({
  hash_id: idColumn.optional(),
  responses_create_params: jsonColumn(z.object({ input: chatColumn }).catchall(valueSchema)),
  verifier_metadata: jsonColumn(z.object({ unit_tests: valueSchema }).catchall(valueSchema)),
});

export const nemoGym: Format = {
  name: "nemo-gym",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "responses_create_params"),
    ({ hash_id, responses_create_params: { input, ...settings }, verifier_metadata: { unit_tests, ...metadata } }) => ({
      ...problemFromGroundTruth(unit_tests, "verifier_metadata.unit_tests", statementIn(input)),
      id: hash_id,
      // As `prompt`, the messages reach a trainer's export unchanged.
      extra: { ...settings, ...metadata, prompt: input },
    }),
  ),
};
