import type { Value } from "../domain/value.js";
import { pythonValue } from "../grade/scripts/literals.js";
import { parseScript } from "../grade/scripts/nodes.js";
import { field, namedChildren, ofType, parseTree } from "../grade/syntax-tree.js";
import { invalid } from "./containers/row.js";

// Values that datasets keep as Python source. It is parsed, never run.

/** Undefined for text that is no literal. */
export async function readLiteral(text: string): Promise<Value | undefined> {
  const [only, ...others] = namedChildren(await parseScript("python", text.trim()));
  return only && others.length === 0 ? pythonValue(only) : undefined;
}

/** Some datasets store a dict, or a list of them, as Python prints it. Any other value is left as it is. */
export async function fromPythonDict(value: Value, name: string): Promise<Value> {
  if (typeof value !== "string" || !/^\s*(?:\[\s*)?[[{]\s*'/.test(value)) return value;
  const parsed = await readLiteral(value);
  if (parsed === undefined) throw invalid(`${name}: neither JSON nor a Python literal`);
  return parsed;
}

/** The arguments of each call of a function, where they are literals. An imaginary number is read as a real one. */
export async function literalCalls(code: string, name: string): Promise<Value[][]> {
  const lists = ofType(await parseTree("python", code), "call")
    .filter((call) => field(call, "function")?.text === name)
    .map((call) => `[${field(call, "arguments")?.text.slice(1, -1)}]`);
  return (await Promise.all(lists.map((list) => readLiteral(list.replace(/(?<=\d)j\b/gi, ""))))).filter((args) =>
    Array.isArray(args),
  );
}
