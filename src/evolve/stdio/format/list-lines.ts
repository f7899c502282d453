/**
 * Inputs with one value a line and no counts: `[1, 2, 3]`, `s = "abc"`, or just `1 2 3`. They are read and written
 * through a twin that has its counts, so that the rest of the reader treats them as any other format.
 */
import { variable } from "../expression.js";
import { loop, type Node, word } from "../model.js";
import type { Statement } from "../statement/sections.js";
import { type Draft, emptyDraft } from "./draft.js";

export interface ListLines {
  draft: Draft;
  /** Nothing where the input is not of this form. */
  toCounted(input: string): string | undefined;
  fromCounted(counted: string): string;
}

interface LineForm {
  prefix: string;
  /** 0 for a lone value, 1 for a list, 2 for a table. */
  depth: number;
  quoted: boolean;
  bracketed: boolean;
  separator: string;
}

const PREFIX = /^(\w+) ?= ?/;
const linesOf = (input: string): string[] =>
  input
    .trimEnd()
    .split("\n")
    .map((line) => line.trim());

function formOf(lines: string[]): LineForm {
  const prefix = PREFIX.exec(lines[0] ?? "")?.[0] ?? "";
  const values = lines.map((line) => line.slice(prefix.length));
  const brackets = Math.max(...values.map((value) => /^\[*/.exec(value)?.[0].length ?? 0));
  const quoted = values.some((value) => value.includes('"'));
  const depth = brackets || Number(!quoted && values.some((value) => value.includes(" ")));
  const separator = /,? |,/.exec(values.join(""))?.[0] ?? ",";
  return { prefix, depth, quoted, bracketed: brackets > 0, separator };
}

function countedLine({ prefix, depth }: LineForm, line: string): string {
  const value = line.slice(prefix.length);
  const itemsOf = (list: string): string[] => list.match(/[^\s,"[\]]+/g) ?? [];
  if (depth === 0) return value.replace(/^"|"$/g, "");
  const items = itemsOf(value);
  if (depth === 1) return [items.length, ...items].join(" ");
  const rows = value.slice(1).match(/\[[^[\]]*\]/g) ?? [];
  return [rows.length, itemsOf(rows[0] ?? "").length, ...items].join(" ");
}

function plainLine({ prefix, depth, quoted, bracketed, separator }: LineForm, line: string): string {
  const quote = (item: string): string => (quoted ? `"${item}"` : item);
  const list = (items: string[]): string => (bracketed ? `[${items.join(separator)}]` : items.join(separator));
  if (depth === 0) return prefix + quote(line);
  const tokens = line.split(" ");
  const items = tokens.slice(depth).map(quote);
  const [count, width] = [Number(tokens[0]), Number(tokens[1])];
  const rows = (): string[] =>
    Array.from({ length: count }, (_, row) => list(items.slice(row * width, (row + 1) * width)));
  return prefix + list(depth === 1 ? items : rows());
}

function draftOf(forms: LineForm[], { lines }: Statement): Draft {
  const example = [...lines.examples, ...lines.input].find((line) => PREFIX.test(line)) ?? "";
  const shown = [...example.matchAll(/(\w+) = /g)].map((match) => match[1]);
  const draft = emptyDraft("statement");
  for (const [place, { prefix, depth, quoted }] of forms.entries()) {
    const name =
      PREFIX.exec(prefix)?.[1] ?? (shown.length === forms.length ? shown[place] : undefined) ?? `value${place + 1}`;
    // "n == nums.length" gives a count a name.
    const countName = (of: string, otherwise: string): string =>
      new RegExp(String.raw`\b(\w+) = len\(${of}\)`).exec(lines.constraints.join(" "))?.[1] ?? otherwise;
    const counts = [countName(name, `${name}.length`), countName(`${name}_i`, `${name}.width`)].slice(0, depth);
    const item: Node = { ...word(name, depth === 0), spaces: depth === 0 && quoted };
    if (quoted) draft.texts.add(name);
    draft.layout.push(
      ...counts.map((count, level) => word(count, level === 0)),
      counts.reduceRight((inner: Node, count) => loop(variable(count), [inner], false, 0), item),
    );
  }
  return draft;
}

export function listLines(statement: Statement, samples: readonly string[]): ListLines | undefined {
  const split = samples.map(linesOf);
  const [first = []] = split;
  if (split.some((lines) => lines.length !== first.length)) return undefined;
  const forms = first.map((_, place) => formOf(split.map((lines) => lines[place] as string)));
  const rewrite = (text: string, line: typeof plainLine): string =>
    `${linesOf(text)
      .map((one, place) => line(forms[place] as LineForm, one))
      .join("\n")}\n`;
  const fromCounted = (counted: string): string => rewrite(counted, plainLine);
  const toCounted = (input: string): string | undefined => {
    const counted = linesOf(input).length === forms.length ? rewrite(input, countedLine) : undefined;
    const squeezed = (text: string): string => linesOf(text).join("\n").replaceAll(", ", ",");
    return counted && squeezed(fromCounted(counted)) === squeezed(input) ? counted : undefined;
  };
  const usable = forms.some(({ depth, quoted }) => depth > 0 || quoted) && forms.every(({ depth }) => depth <= 2);
  return usable && samples.every(toCounted) ? { draft: draftOf(forms, statement), toCounted, fromCounted } : undefined;
}
