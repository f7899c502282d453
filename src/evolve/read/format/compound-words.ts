/** Splits tokens such as `09:30`, `2020/01/31` and `12f` into variables of their own. */
import type { Part, Word } from "../../../spec/model.js";
import { escapeRegExp } from "../../../spec/wire/read-stdin.js";
import type { Statement } from "../statement/sections.js";

export const ONE_LETTER = "[A-Za-z]";
const MAX_PARTS = 8;
const shapeOf = (token: string): string => token.replace(/[A-Za-z]+/g, "a").replace(/\d+/g, "0");

/** The names that a statement draws for a token of this shape, as in `hh:mm` or "format cd". */
function drawnNames(shape: string, told: string): string[] | undefined {
  const joined = /^[a0]+$/.test(shape);
  const template = escapeRegExp(shape).replace(/[a0]/g, joined ? "([A-Za-z])" : "([A-Za-z]{1,4})");
  const drawn = new RegExp(`${joined ? '(?:format|form) "?' : "\\b"}${template}\\b`).exec(told)?.slice(1);
  return drawn ?? (/^0:0(:0)?$/.test(shape) ? ["hh", "mm", "ss"] : undefined);
}

/** The parts of a word whose sample tokens all have one shape, with digits and something else in it. */
export function compoundParts(node: Word, tokens: readonly string[], { lines }: Statement): Part[] | undefined {
  const [part] = node.parts;
  const shape = shapeOf(tokens[0] ?? "");
  if (node.parts.length > 1 || !part || !("name" in part) || node.spaces) return undefined;
  const plain = !shape.includes("0") || /^-?0(\.0)?$/.test(shape);
  if (plain || shape.length > MAX_PARTS || tokens.some((token) => shapeOf(token) !== shape)) return undefined;

  const told = [...lines.input, ...lines.constraints].join(" ");
  const names = drawnNames(shape, told);
  const square = tokens.every((token) => /^[A-Za-z]\d$/.test(token));
  if (!names && !square && /\b(?:string|characters)\b/.test(told)) return undefined;
  const letters = tokens.some((token) => /[A-Za-z]{2}/.test(token)) ? "[A-Za-z]+" : ONE_LETTER;
  return [...shape].map((mark, place) => {
    if (mark !== "a" && mark !== "0") return { literal: mark };
    return { name: names?.shift() ?? `${part.name}.${place + 1}`, pattern: mark === "a" ? letters : "\\d+" };
  });
}
