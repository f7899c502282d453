/** Reads a format from how a Python or C++ reference takes its input. */
import type { Language, Program } from "../../../domain/program.js";
import { field, namedChildren, ofType, parseTree, type Node as Syntax } from "../../../grade/syntax-tree.js";
import { constant, type Expression, plus, variable } from "../../../spec/expression.js";
import { loop, type Node, word } from "../../../spec/model.js";
import { countFrom } from "./clause-items.js";
import { type Draft, emptyDraft } from "./draft.js";

/** What code reads. Python takes a whole line without saying how long it is, so that is left open. */
type Read = { name: string } | { line: string } | { count: string | undefined; body: Read[] };

const READABLE: Partial<Record<Language, true>> = { python: true, cpp: true };
const MAX_CODE = 50_000;
const MAX_LAYOUTS = 48;
const MAX_READS = 30;
const READS_LINE = /\b(?:input|readline)\(\)/;

const textOf = (node: Syntax, name: string): string => field(node, name)?.text ?? "";
const bareName = (target: string): string => /[A-Za-z]\w*/.exec(target)?.[0].replaceAll("_", "") ?? "x";

/** The count of `range(n)`, `range(1, n)`, `i < n`, `i <= n` or `t--`. */
function countIn(header: string): string | undefined {
  const range = /range\((?:(\d+), *)?([^,()]+)\)/.exec(header);
  const bounded = /= *(\d+) *;[^;<]*<(=?) *([^;]+);/.exec(header);
  const [start, end] = range ? [range[1], range[2]] : [bounded?.[1], bounded?.[3]];
  if (!end) return /(\w+) *--/.exec(header)?.[1];
  const offset = Number(Boolean(bounded?.[2])) - Number(start ?? 0);
  return offset ? `${end} ${offset > 0 ? "+" : "-"} ${Math.abs(offset)}` : end;
}

function pythonReads(target: string, value: string): Read[] {
  const names = target.split(",").filter((name) => /[A-Za-z]/.test(name));
  const rows = /\bfor \w+ in (range\(.*\))\s*\]\s*$/s.exec(value)?.[1];
  const one: Read = /\.split\(/.test(value) ? { line: bareName(target) } : { name: bareName(target) };
  if (rows) return [{ count: countIn(rows), body: [one] }];
  return names.length > 1
    ? names.map((name) => (name.includes("*") ? { line: bareName(name) } : { name: bareName(name) }))
    : [one];
}

function readsIn(root: Syntax): Read[] {
  const functions = new Map(
    ofType(root, "function_definition").map((node) => [
      bareName(textOf(node, "name") || textOf(node, "declarator")),
      node,
    ]),
  );

  const followed = new Map<string, Read[]>();

  function visit(node: Syntax): Read[] {
    const inside = (): Read[] => namedChildren(node).flatMap(visit);
    if (node.type === "function_definition") return [];
    if (/^(?:for|while|for_range)_(?:statement|loop)$/.test(node.type)) {
      const body = field(node, "body");
      const header = node.text.slice(0, (body?.start ?? 0) - node.start);
      // `for _ in range(int(input()))` reads its own count.
      const own = READS_LINE.test(header) && /range/.test(header);
      const reads = body ? visit(body) : [];
      return reads.length ? [...(own ? [{ name: "t" }] : []), { count: own ? "t" : countIn(header), body: reads }] : [];
    }
    if (node.type === "assignment" && READS_LINE.test(textOf(node, "right")))
      return pythonReads(textOf(node, "left"), textOf(node, "right"));
    if (node.type === "binary_expression" && /^(?:std::)?cin\s*>>/.test(node.text))
      return node.text
        .split(">>")
        .slice(1)
        .map((name) => ({ name: bareName(name) }));
    if (node.type !== "call" && node.type !== "call_expression") return inside();
    const called = textOf(node, "function");
    if (called === "scanf")
      return textOf(node, "arguments")
        .replace(/"[^"]*"/, "")
        .split(",")
        .slice(1)
        .map((name) => ({ name: bareName(name) }));
    if (called.endsWith(".append") && READS_LINE.test(node.text)) return pythonReads(called, node.text);
    return [...inside(), ...readsOfFunction(bareName(called))].slice(0, MAX_READS);
  }

  function readsOfFunction(name: string): Read[] {
    const body = field(functions.get(name), "body");
    // The empty entry ends a recursion.
    if (body && !followed.has(name)) followed.set(name, []).set(name, visit(body));
    return followed.get(name) ?? [];
  }

  const reads = visit(root);
  return reads.length ? reads : readsOfFunction("main");
}

/** Every layout that the reads may stand for, with each open length taken from a number read before it. */
function layoutsOf(reads: Read[], scalars: string[], looped: boolean): Node[][] {
  const [read, ...later] = reads;
  if (!read) return [[]];
  const counts = (): Expression[] =>
    [0, -1].flatMap((offset) => scalars.toReversed().map((name) => plus(variable(name), offset)));
  let heads: Node[][];
  if ("name" in read) heads = [[word(read.name, false)]];
  else if ("line" in read) {
    const columns = [2, 3, 4].map((width) =>
      Array.from({ length: width }, (_, column) => word(`${read.line}_${column + 1}`, false)),
    );
    const arrays = [...counts(), constant(1)].map((count) => [loop(count, [word(read.line, false)])]);
    heads = looped ? [...arrays.slice(0, scalars.length), ...columns] : [...arrays, ...columns];
  } else {
    const stated = countFrom(read.count, new Set(scalars));
    const cases = scalars.length === 1 && !later.length && read.body.some((inner) => !("name" in inner));
    const bodies = layoutsOf(read.body, cases ? [] : scalars, !cases);
    heads = (stated ? [stated] : counts()).flatMap((count) => bodies.map((body) => [{ ...loop(count, body), cases }]));
  }
  const tails = layoutsOf(later, "name" in read ? [...scalars, read.name] : scalars, looped);
  return heads.flatMap((head) => tails.map((tail) => [...head, ...tail])).slice(0, MAX_LAYOUTS);
}

export async function codeDrafts(references: readonly Program[]): Promise<Draft[]> {
  const readable = references.filter(({ language, code }) => language in READABLE && code.length <= MAX_CODE);
  const reads = await Promise.all(
    readable.slice(0, 3).map(async ({ language, code }) => readsIn(await parseTree(language, code))),
  );
  return reads
    .flatMap((one) => layoutsOf(one.slice(0, MAX_READS), [], false))
    .map((layout) => ({ ...emptyDraft("reference"), layout: structuredClone(layout) }));
}
