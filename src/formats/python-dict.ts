import type { Value } from "../domain/value.js";
import { pythonValue } from "../grade/scripts/literals.js";
import { parseScript } from "../grade/scripts/tree.js";
import { invalid } from "./containers/row.js";

/** Some datasets store a dict as Python prints it. That is parsed, never run; any other value is left as it is. */
export async function fromPythonDict(value: Value, field: string): Promise<Value> {
  if (typeof value !== "string" || !/^\s*\{\s*'/.test(value)) return value;
  const literal = (await parseScript("python", value.trim())).parts[0]?.parts[0];
  const parsed = literal && pythonValue(literal);
  if (parsed === undefined) throw invalid(`${field}: neither JSON nor a Python literal`);
  return parsed;
}
