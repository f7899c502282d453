/** Reads a format that is drawn as a block of names, as AtCoder draws it. */
import { apply, type Expression, plus, variable } from "../../../spec/expression.js";
import { type Loop, loop, type Node, namesIn, type Word, word } from "../../../spec/model.js";
import { NAME, SUBSCRIPT, splitName, wholeExpression } from "../statement/math.js";
import type { Statement } from "../statement/sections.js";
import { type Draft, emptyDraft, queryNodes, resolveCount } from "./draft.js";

const DOTS = "...";
const CELL = new RegExp(String.raw`\.\.\.|${NAME}|\S`, "g");
const RUN_OF_CHARACTERS = new RegExp(
  String.raw`^([A-Za-z]+)(${SUBSCRIPT})(?:\1${SUBSCRIPT})*\.\.\.(?:\1(${SUBSCRIPT}))+$`,
);
const PLACEHOLDER = /^(?:(test|case|testcase)|query|event|operation)/i;

/** Some words or rows with dots among them, folded: `first` and `last` stand for the two ends of the run. */
type Folded<Item> = { item: Item } | { first: Item[]; last: Item[] };

function fold<Item>(items: Item[], keyOf: (item: Item) => string): Folded<Item>[] {
  const dots = items.findIndex((item) => keyOf(item) === DOTS);
  if (dots < 0) return items.map((item) => ({ item }));
  const keys = items.map(keyOf);
  const before = new Set(keys.slice(0, dots));
  let end = dots + 1;
  while (before.has(keys[end] as string)) end++;
  const repeated = new Set(keys.slice(dots + 1, end));
  let start = dots;
  while (repeated.has(keys[start - 1] as string)) start--;
  const run = { first: items.slice(start, start + repeated.size), last: items.slice(end - repeated.size, end) };
  return [...fold(items.slice(0, start), keyOf), ...(repeated.size ? [run] : []), ...fold(items.slice(end), keyOf)];
}

const baseOf = (text: string): string => (text === DOTS ? DOTS : splitName(text).base);
const rowKey = (row: string[]): string => [...new Set(row.map(baseOf))].filter((key) => key !== DOTS).join(" ") || DOTS;

function isDrawn(line: string): boolean {
  const words = line.replace(new RegExp(SUBSCRIPT, "g"), "_").split(" ");
  const prose = words.filter((one) => /^[A-Za-z]?[a-z]+[,.:]?$/.test(one) && one.length > 1);
  return (
    !/[≤<=]|[a-z_][.:,]$/.test(words.join(" ").replaceAll(DOTS, "")) &&
    !prose.some((one) => /^(?:the|is|of|are|in|and)$/i.test(one)) &&
    prose.length < 4
  );
}

function blocksOf(lines: string[]): string[][][] {
  const blocks: string[][][] = [[]];
  for (const line of lines) {
    const row = /^[:.| ]+$/.test(line) ? DOTS : line.replace(/"|,(?![^{]*\})/g, " ").replace(/(?<= )\.\.(?= )/, DOTS);
    const squeezed = row.replace(/ ?\.\.\. ?/g, DOTS);
    const glued =
      RUN_OF_CHARACTERS.test(squeezed) && (squeezed === row || /_[^ .]*_.*\.\.\./.test(row.replace(/\{[^{}]*\}/g, "")));
    const spaced = glued ? squeezed : row.replaceAll(DOTS, " ... ");
    if (isDrawn(line)) blocks.at(-1)?.push(spaced.split(" ").filter(Boolean));
    else blocks.push([]);
  }
  return blocks.filter((block) => block.length);
}

export function blockDrafts(statement: Statement, samples: readonly string[]): Draft[] {
  const [main, ...later] = blocksOf(statement.lines.input);
  if (!main) return [];
  return [false, true].map((glued) => {
    const draft = emptyDraft();
    const known = new Set<string>();
    const others = [...later];

    /** How many lie from one subscript to the other, by the index that changes. */
    function span(first: string, last: string): { count: Expression; first: number } | undefined {
      const from = splitName(first).subscript ?? "";
      const to = splitName(last).subscript ?? "";
      const split = (text: string): string[] =>
        /^(11|00|\w[01])$/.test(from) && !text.includes(",") ? [...text] : text.split(",");
      const index = split(from).findIndex((part, place) => part !== split(to)[place]);
      const end = wholeExpression(split(to)[index] ?? "", (name) => known.has(name));
      const start = Number(split(from)[index]);
      if (!end || !Number.isInteger(start)) return undefined;
      return { count: plus(resolveCount(end, known), 1 - start), first: start };
    }

    function wordNode(text: string, newLine: boolean, looped: boolean): Word {
      const [, base, from, to] = RUN_OF_CHARACTERS.exec(text) ?? [];
      if (base) return textNode(base, span(`x${from}`, `x${to}`)?.count, newLine);
      const parts = (text.match(CELL) ?? []).map((cell) => {
        if (!/^[A-Za-z]/.test(cell)) return { literal: cell };
        // In a loop, the subscript that counts the turns is no part of the name.
        const { base: bare, subscript = "" } = splitName(cell);
        const column = /^\w+,(\d)$/.exec(subscript)?.[1];
        const name = !looped ? cell.replace(/[{}]/g, "") : column ? `${bare}_${column}` : bare;
        known.add(name);
        return { name, pattern: /[^\w{},]/.test(text) ? String.raw`-?\w+` : "." };
      });
      return { kind: "word", parts, newLine };
    }

    function textNode(name: string, length: Expression | undefined, newLine: boolean): Word {
      draft.texts.add(name);
      if (length) draft.textLengths.set(name, length);
      return word(name, newLine);
    }

    function rowNodes(row: string[], looped: boolean): Node[] {
      return fold(row, baseOf).flatMap((part, index): Node[] => {
        if ("item" in part) return [wordNode(part.item, index === 0, looped)];
        const turns = span(part.first[0] as string, part.last[0] as string);
        if (!turns) return [];
        if (glued && (looped || row.length <= 4))
          return [textNode(baseOf(part.first[0] as string), turns.count, index === 0)];
        const body = part.first.map((text) => word(baseOf(text), false));
        return [loop(turns.count, body, index === 0, turns.first)];
      });
    }

    function blockNodes(rows: string[][], looped: boolean): Node[] {
      return fold(rows, rowKey).flatMap((part): Node[] => {
        if ("item" in part) return rowNodes(part.item, looped);
        const head = (row: string[] | undefined): string => new RegExp(NAME).exec(row?.[0] ?? "")?.[0] ?? "";
        const turns = span(head(part.first[0]), head(part.last[0]));
        if (!turns) return [];
        const repeated: Loop = loop(turns.count, [], true, turns.first);
        const placeholder = PLACEHOLDER.exec(head(part.first[0]));
        const [top = [], bottom = []] = [part.first[0], part.last[0]];
        if (top.includes(DOTS) !== bottom.includes(DOTS) && Math.min(top.length, bottom.length) === 1) {
          const position: Expression = { kind: "position" };
          const width = top.length === 1 ? plus(position, 1) : apply("-", turns.count, position);
          repeated.body = [loop(width, [word(baseOf(head(top)), false)])];
        } else if (!placeholder) repeated.body = part.first.flatMap((row) => rowNodes(row, true));
        else {
          const inner = others.shift();
          repeated.cases = placeholder[1] !== undefined;
          const queries = repeated.cases ? undefined : queryNodes(statement, samples);
          repeated.body = queries ?? (inner ? blockNodes(inner, !repeated.cases) : []);
        }
        return [repeated];
      });
    }

    draft.layout = blockNodes(main, false);
    // "The first line is T. Then T cases follow, each in this format."
    const [count, ...rest] = namesIn(draft.layout);
    if (count && !rest.length && others[0]) {
      draft.layout.push({ ...loop(variable(count), blockNodes(others[0], false)), cases: true });
    }
    return draft;
  });
}
