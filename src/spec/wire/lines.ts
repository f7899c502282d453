/** An input as stdin with one JSON value a line, such as `[1, 2, 3]` or `s = "abc"`. */
import { parseJson, stringifyJson } from "../../domain/json.js";
import type { Value } from "../../domain/value.js";
import type { LaidOut } from "../fields.js";
import { readArguments, writeArguments } from "./call.js";
import type { Wire } from "./wire.js";

const LABEL = /^\w+ ?= ?/;

const linesOf = (input: string): string[] => input.trimEnd().split(/\r?\n/);

/** The name that each line gives its value, with its `=`; empty where it gives none. */
export const labelsOf = (input: string): string[] => linesOf(input).map((line) => LABEL.exec(line)?.[0] ?? "");

export function valuesOnLines(input: string): Value[] | undefined {
  try {
    return linesOf(input).map((line) => parseJson(line.replace(LABEL, "")) as Value);
  } catch {
    return undefined;
  }
}

/** Labels and spacing follow the given inputs, as solutions may parse them by hand. */
export function linesWire(format: LaidOut, given: readonly string[]): Wire {
  const labels = labelsOf(given[0] ?? "");
  const comma = given.some((input) => /[\d"\]], [-\d"[]/.test(input)) ? ", " : ",";
  const show = (value: Value): string =>
    Array.isArray(value) ? `[${value.map(show).join(comma)}]` : stringifyJson(value);
  return {
    read(input) {
      const args = "input" in input ? valuesOnLines(input.input) : undefined;
      return args && readArguments(format, args);
    },
    write(values) {
      const lines = writeArguments(format, values)?.map((value, at) => `${labels[at] ?? ""}${show(value)}\n`);
      return lines && { input: lines.join("") };
    },
  };
}
