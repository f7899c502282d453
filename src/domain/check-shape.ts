import type { z } from "zod";
import { type ErrorCode, NearmissError } from "./errors.js";

/** The first complaint in one line, led by its field: `tests[2].output: ...`. */
export function describeIssue(error: z.ZodError): string {
  const issue = error.issues[0];
  if (!issue) return error.message;
  const field = issue.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  const message = issue.message.replace(/^Invalid input: expected (.+), received undefined$/, "missing (expected $1)");
  return field ? `${field.replace(/^\./, "")}: ${message}` : message;
}

/** Parses data with a schema, or throws an error that names the field. */
export function checkShape<Shape>(schema: z.ZodType<Shape>, data: unknown, code: ErrorCode = "invalid_input"): Shape {
  const result = schema.safeParse(data);
  if (!result.success) throw new NearmissError(code, describeIssue(result.error));
  return result.data;
}
