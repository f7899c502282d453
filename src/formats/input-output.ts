import { z } from "zod";
import { messageOf } from "../domain/errors.js";
import { parseJson, stringifyJson } from "../domain/json.js";
import { type CallTest, type StdioTest, type Test, valueSchema } from "../domain/test.js";
import { dict, int, type Value, view } from "../domain/value.js";
import { invalid } from "./containers/row.js";

// APPS's `input_output`, which TACO and verl took over.

export const inputOutputSchema = z.object({
  inputs: z.array(valueSchema),
  outputs: z.array(valueSchema),
  fn_name: z.string().nullish(),
});

export interface Pair {
  input: Value;
  output: Value;
}

export function pairsOf(inputs: Value[], outputs: Value[], field: string): Pair[] {
  if (inputs.length !== outputs.length)
    throw invalid(`${field}: ${inputs.length} inputs but ${outputs.length} outputs`);
  return inputs.map((input, at) => ({ input, output: outputs[at] as Value }));
}

/** Text is a string, or a list of lines; a line may be a number, or a list of its words. */
function textOf(value: Value, field: string, separator = "\n"): string {
  const seen = view(value);
  if (seen.kind === "str") return seen.value;
  if (seen.kind === "int" || seen.kind === "float") return stringifyJson(value);
  if (seen.kind !== "list") throw invalid(`${field}: expected text or a list of lines, found ${seen.kind}`);
  const text = seen.items.map((item) => textOf(item, field, " ")).join(separator);
  return separator === "\n" && !text.endsWith("\n") ? `${text}\n` : text;
}

export function stdioTests(pairs: Pair[], field: string): StdioTest[] {
  return pairs.map(({ input, output }, at) => ({
    input: textOf(input, `${field}, input ${at + 1}`),
    output: textOf(output, `${field}, output ${at + 1}`),
  }));
}

export function expectsDecimals(tests: Test[]): boolean {
  return tests.some(
    (test) => "output" in test && /(?<!\S)[+-]?(?:\d*\.\d+(?:[eE][+-]?\d+)?|\d[eE]-\d+)(?!\S)/.test(test.output),
  );
}

/** Arguments are a list, or text with one JSON value a line; the output of the latter is JSON text too. */
export function callTests(pairs: Pair[], field: string): CallTest[] {
  return pairs.map(({ input, output }, at) => {
    if (typeof input !== "string") return { args: Array.isArray(input) ? input : [input], expected: output };
    try {
      const parse = (text: string): Value => parseJson(text, { tags: false });
      const lines = input.split("\n").filter((line) => line.trim());
      return { args: lines.map(parse), expected: typeof output === "string" ? parse(output) : output };
    } catch (error) {
      throw invalid(`${field}, test ${at + 1}: ${messageOf(error)}`);
    }
  });
}

/** JSON turned integer keys into strings. */
export function restoreKeys(value: Value): Value {
  const seen = view(value);
  if (seen.kind === "list") return seen.items.map(restoreKeys);
  if (seen.kind !== "dict") return value;
  const numeric = seen.entries.every(([key]) => /^(?:0|-?[1-9]\d*)$/.test(key as string));
  return dict(seen.entries.map(([key, item]) => [numeric ? int(BigInt(key as string)) : key, restoreKeys(item)]));
}

/** Whether every expected value is a list of one item, as Codewars problems store their answers. */
export function looksWrapped(tests: CallTest[]): boolean {
  return tests.every(({ expected }) => Array.isArray(expected) && expected.length === 1);
}

export function unwrapped(tests: CallTest[]): CallTest[] {
  return tests.map((test) => ({ ...test, expected: (test.expected as Value[])[0] as Value }));
}

/** The outputs to write. Answers that would be taken for wrapped ones are wrapped, which every reader undoes. */
export function answersOf(tests: CallTest[]): Value[] {
  const wrap = looksWrapped(tests);
  return tests.map(({ expected }) => (wrap ? [expected] : expected));
}
