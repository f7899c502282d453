/** Splits tokens such as `09:30`, `2020/01/31` and `12f` into variables of their own. */
import type { Part, Word } from "../model.js";
import type { Statement } from "../statement/sections.js";

export const ONE_LETTER = "[A-Za-z]";
const RUNS = /\d+|[A-Za-z]+|./g;
const shapeOf = (token: string): string => token.replace(/[A-Za-z]+/g, "a").replace(/\d+/g, "0");

/** The parts of a word whose sample tokens all have one shape, with digits and something else in it. */
export function compoundParts(node: Word, tokens: readonly string[], statement: Statement): Part[] | undefined {
  const [part] = node.parts;
  const shape = shapeOf(tokens[0] ?? "");
  if (node.parts.length > 1 || !part || !("name" in part) || node.spaces) return undefined;
  if (
    !/0/.test(shape) ||
    /^-?0(\.0)?$/.test(shape) ||
    shape.length > 8 ||
    tokens.some((token) => shapeOf(token) !== shape)
  )
    return undefined;

  const text = [...statement.lines.input, ...statement.lines.constraints].join(" ");
  const template = shape
    .replace(/[^a0]/g, "\\$&")
    .replace(/[a0]/g, /^[a0]+$/.test(shape) ? "([A-Za-z])" : "([A-Za-z]{1,4})");
  const lead = /^[a0]+$/.test(shape) ? '(?:format|form) "?' : String.raw`\b`;
  const drawn = new RegExp(String.raw`${lead}${template}\b`).exec(text)?.slice(1);
  if (!drawn && /\b(?:string|characters)\b/.test(text) && /^[a0]+$/.test(shape)) return undefined;
  const letters = tokens.some((token) => /[A-Za-z]{2}/.test(token)) ? "[A-Za-z]+" : ONE_LETTER;
  const clock = /^0:0(:0)?$/.test(shape) ? ["hh", "mm", "ss"] : [];
  const names = [...(drawn ?? clock)];
  return (shape.match(RUNS) ?? [])
    .flatMap((run) => [...run])
    .map((mark, index) => {
      if (mark !== "a" && mark !== "0") return { literal: mark };
      return {
        name: names.shift() ?? `${part.name}.${index + 1}`,
        pattern: mark === "a" ? letters : String.raw`\d+`,
      };
    });
}
