import { evaluate, lengthName } from "../expression.js";
import type { Format, Loop, Node, Path, Scalar, Values, Variable, Word } from "../model.js";
import { lookupIn, setValue, valueAt } from "../values.js";

export const INTEGER = /^(0|-?[1-9]\d{0,299})$/;
export const DECIMAL = /^(-?\d+)(?:\.(\d+))?$/;

export interface Tokens {
  texts: string[];
  startsLine: boolean[];
}

/** Says whether a node may, or may not, start a line here. */
export type BreakCheck = (node: Word | Loop, startsLine: boolean) => boolean;

export function tokenize(input: string): Tokens {
  const tokens: Tokens = { texts: [], startsLine: [] };
  for (const line of input.split("\n")) {
    const start = tokens.texts.length;
    for (const text of line.match(/\S+/g) ?? []) tokens.startsLine.push(tokens.texts.push(text) === start + 1);
  }
  return tokens;
}

/** The values of an input that has the format, down to its line breaks. */
export function readStdin(format: Format, input: string): Values | undefined {
  const tokens = tokenize(input);
  const read = readTokens(format, tokens, (node, startsLine) => node.newLine === startsLine);
  return read?.used === tokens.texts.length ? read.values : undefined;
}

/** Reads as many tokens as the layout takes. A variable that has no type yet is an integer where it looks like one. */
export function readTokens(
  { layout, variables }: Pick<Format, "layout" | "variables">,
  { texts, startsLine }: Tokens,
  allows: BreakCheck,
): { values: Values; used: number } | undefined {
  const values: Values = new Map();
  let used = 0;
  let opening: Loop | undefined;

  function readWord(node: Word, path: Path): boolean {
    if (node.hidden) return true;
    let text = texts[used];
    if (text === undefined || (used > 0 && !allows(opening ?? node, startsLine[used] as boolean))) return false;
    opening = undefined;
    used++;
    while (node.spaces && startsLine[used] === false) text += ` ${texts[used++]}`;
    const pieces = splitWord(node, text);
    return node.parts.every((part, index) => {
      const piece = pieces?.[index];
      if (piece === undefined || "literal" in part) return piece !== undefined;
      const value = scalarFrom(piece, variables.get(part.name));
      setValue(values, part.name, path, value);
      if (typeof value === "string") setValue(values, lengthName(part.name), path, BigInt(value.length));
      return value !== undefined;
    });
  }

  /** A list with no count ends at its sentinel; or else with its line, if its turns share one; or with the input. */
  function readOpenLoop(node: Loop, counter: string, path: Path): boolean {
    const sentinel = node.until?.split(" ") ?? [];
    const ends = (turn: number): boolean => {
      if (used >= texts.length) return true;
      if (sentinel.length) return sentinel.every((text, at) => texts[used + at] === text);
      return !repeatsLines(node) && startsLine[used] === true && (turn > 0 || (!node.newLine && !opening && used > 0));
    };
    let turn = 0;
    for (; !ends(turn); turn++) {
      const before = used;
      if (turn === 0) opening ??= node;
      if (!readNodes(node.body, [...path, turn]) || used === before) return false;
    }
    setValue(values, counter, path, BigInt(turn));
    used += sentinel.length;
    return used <= texts.length;
  }

  function readLoop(node: Loop, path: Path): boolean {
    if (node.count.kind === "variable" && node.count.name.startsWith("len("))
      return readOpenLoop(node, node.count.name, path);
    const count = evaluate(node.count, lookupIn(values, path))?.[0];
    if (count === undefined || count < 0n || count > texts.length - used) return false;
    if (count > 0n) opening ??= node;
    for (let turn = 0; turn < count; turn++) if (!readNodes(node.body, [...path, turn])) return false;
    return true;
  }

  function readNodes(nodes: readonly Node[], path: Path): boolean {
    return nodes.every((node) => {
      if (node.kind === "word") return readWord(node, path);
      if (node.kind === "loop") return readLoop(node, path);
      const option = node.options.get(String(valueAt(values, node.on, path)));
      return option !== undefined && readNodes(option, path);
    });
  }

  return readNodes(layout, []) ? { values, used } : undefined;
}

/** Whether each turn of a loop starts a line. */
export function repeatsLines({ body }: Loop): boolean {
  const first = body.find((node) => node.kind !== "word" || !node.hidden);
  return first?.kind !== "choice" && first?.newLine === true;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function splitWord({ parts }: Word, text: string): string[] | undefined {
  if (parts.length === 1 && parts[0] && "name" in parts[0]) return [text];
  const groups = parts.map((part) => `(${"literal" in part ? escapeRegExp(part.literal) : (part.pattern ?? ".")})`);
  return new RegExp(`^${groups.join("")}$`).exec(text)?.slice(1);
}

function scalarFrom(text: string, variable: Variable | undefined): Scalar | undefined {
  if (!variable) return INTEGER.test(text) ? BigInt(text) : text;
  if (variable.kind === "text") return text;
  if (variable.width) return /^\d+$/.test(text) && text.length === variable.width ? BigInt(text) : undefined;
  if (!variable.places) return INTEGER.test(text) ? BigInt(text) : undefined;
  const [, whole, fraction = ""] = DECIMAL.exec(text) ?? [];
  if (whole === undefined || fraction.length > variable.places) return undefined;
  return BigInt(whole + fraction.padEnd(variable.places, "0"));
}
