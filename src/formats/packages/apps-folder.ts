import { z } from "zod";
import { checkShape } from "../../domain/check-shape.js";
import { valueSchema } from "../../domain/test.js";
import { apps } from "../apps.js";
import { fieldsOf, jsonColumn } from "../columns.js";
import type { Row } from "../containers/row.js";
import type { Reader } from "../format.js";
import type { PackageFormat } from "./package-files.js";

/** The files of one problem in APPS's own release, and the column that each stands for. */
const COLUMNS = new Map([
  ["question.txt", "question"],
  ["input_output.json", "input_output"],
  ["solutions.json", "solutions"],
  ["starter_code.py", "starter_code"],
]);
const METADATA = "metadata.json";
const metadataSchema = z.object({ [METADATA]: jsonColumn(valueSchema.optional()).optional() });

export const appsFolder: PackageFormat = {
  name: "apps",
  async read(files, context) {
    const metadata = checkShape(metadataSchema, { [METADATA]: await files.firstText(METADATA) })[METADATA];
    const row: Row = { ...fieldsOf(metadata ?? null), ...(files.id && { problem_id: files.id }), input_output: "" };
    for (const path of files.list()) {
      const column = COLUMNS.get(path);
      if (column) row[column] = await files.text(path);
      else if (path !== METADATA) context.unused(`${path.slice(0, 60)} (a file)`);
    }
    return (apps.reader as Reader).read(row, context);
  },
};
