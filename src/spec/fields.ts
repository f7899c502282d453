/** Lays a spec's fields out as columns. A list with no stated length, and a union with no tag, get a hidden column. */
import { NearmissError } from "../domain/errors.js";
import type { Field } from "../domain/spec.js";
import { constant, type Expression, variable } from "./expression.js";
import { type Format, type Loop, loop, type Node, type Part, type Variable, type Word, word } from "./model.js";
import { parseFormula } from "./parse-rule.js";
import { indicesOf } from "./show-rule.js";
import { TREE_DEPTHS } from "./wire/trees.js";

const MAX_DEPTH = 5;
const DEFAULT_PLACES = 3;
const PATTERNS: Partial<Record<Field["type"], string>> = { int: String.raw`-?\d+`, text: ".+?" };

/** A field with every name filled in. `on` is the column of a union's tag, and `count` a list's length. */
export interface Shape extends Omit<Field, "of" | "key" | "fields" | "options"> {
  name: string;
  count?: Expression;
  /** What it holds: a list's item; a map's key and value; a tree's value and depth; a record's fields; a union's options, as in `tags`. */
  inner: Shape[];
  tags?: string[];
}

export interface LaidOut extends Format {
  shapes: Shape[];
  /** The words and loops whose line break the spec leaves to the given tests. */
  open: Set<Word | Loop>;
}

/** Runs a step, and puts the spec's field in front of what goes wrong in it. */
export function inField<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof NearmissError) && !(error instanceof SyntaxError)) throw error;
    throw new NearmissError("invalid_input", `${path}: ${error.message}`);
  }
}

export function layOut(params: Field[], stdin: boolean): LaidOut {
  const lengths = new Map<string, Expression[]>();
  const format: LaidOut = { layout: [], variables: new Map(), lengths, stdin, shapes: [], open: new Set() };

  function fail(path: string, message: string): never {
    throw new NearmissError("invalid_input", `${path}: ${message}`);
  }

  function declare(path: string, one: Omit<Variable, "seen" | "places"> & { places?: number }, shared = false): Word {
    const earlier = format.variables.get(one.name);
    // The options of one union may share a column, as queries of several types share their `x`.
    if (earlier && !(shared && earlier.kind === one.kind && earlier.loops.at(-1) === one.loops.at(-1)))
      fail(path, `the name ${one.name} is taken`);
    format.variables.set(one.name, { places: 0, ...one, seen: [] });
    return { ...word(one.name, false), hidden: one.hidden };
  }

  function breaking<Item extends Word | Loop>(node: Item, { line }: Field): Item {
    node.newLine = line ?? false;
    if (line === undefined) format.open.add(node);
    return node;
  }

  interface Place {
    path: string;
    name: string;
    loops: Loop[];
    /** How many lists of the same name lie around it. */
    level: number;
    inUnion?: boolean;
  }

  function scalar(field: Field, { path, name, loops, inUnion }: Place): Word {
    const { type, width, spaces } = field;
    if (stdin && (type === "bool" || type === "given")) fail(path, `stdin has no ${type}; use text with one_of`);
    const kind = type === "text" || type === "given" ? "text" : "number";
    const places = type === "float" || type === "number" ? (field.places ?? DEFAULT_PLACES) : 0;
    const options = type === "bool" ? ["0", "1"] : type === "given" ? [] : undefined;
    return breaking({ ...declare(path, { name, kind, loops, places, width, options }, inUnion), spaces }, field);
  }

  function list(field: Field, place: Place, shape: Shape): Node[] {
    const { path, name, loops, level } = place;
    const { length, key, of = fail(path, `a ${field.type} needs "of"`) } = field;
    if (loops.length >= MAX_DEPTH) fail(path, `lists nest at most ${MAX_DEPTH} deep`);
    if (field.type === "map" && !key) fail(path, 'a map needs "key"');
    const counter = `len(${name}${indicesOf(level)})`;
    const head = length === undefined ? [declare(path, { name: counter, kind: "number", loops, hidden: true })] : [];
    shape.count =
      length === undefined ? variable(counter) : inField(`${path}.length`, () => parseFormula(format, length));
    if (field.name || level || !stdin) lengths.set(name, [...(lengths.get(name) ?? []).slice(0, level), shape.count]);
    const node = breaking({ ...loop(shape.count, [], false, 0), cases: field.cases, until: field.until }, field);
    const within = { ...place, loops: [...loops, node] };
    const parts = [
      ...(key ? [put(key, { ...within, path: `${path}.key`, name: `${name}.key`, level: 0 })] : []),
      put(of, { ...within, path: `${path}.of`, level: level + 1 }),
    ];
    if (field.type === "tree") {
      if (stdin) fail(path, "stdin has no tree; use a list of edges with graph(...)");
      const depth = {
        name: `${name}.depth`,
        kind: "number",
        loops: within.loops,
        hidden: true,
        options: TREE_DEPTHS,
      } as const;
      parts.push({ shape: { name: depth.name, type: "int", inner: [] }, nodes: [declare(path, depth)] });
    }
    shape.inner = parts.map((part) => part.shape);
    node.body = parts.flatMap((part) => part.nodes);
    return [...head, node];
  }

  function record(field: Field, place: Place, shape: Shape): Node[] {
    const { path, name, level } = place;
    const { fields = fail(path, 'a record needs "fields"') } = field;
    const parts = fields.map((one, at) =>
      put(one, { ...place, path: `${path}.fields[${at}]`, name: `${name}_${at}`, level: 0 }),
    );
    shape.inner = parts.map((part) => part.shape);
    if (!stdin) lengths.set(name, [...(lengths.get(name) ?? []).slice(0, level), constant(fields.length)]);
    if (field.as !== "word") return parts.flatMap((part) => part.nodes);
    const pieces = shape.inner.map(({ name: own, type, text, width }): Part => {
      if (type === "literal") return { literal: text ?? "" };
      return { name: own, pattern: width ? `\\d{${width}}` : (PATTERNS[type] ?? String.raw`-?[\d.]+`) };
    });
    return [breaking({ kind: "word", parts: pieces, newLine: false }, field)];
  }

  function union(field: Field, place: Place, shape: Shape): Node[] {
    const { path, name, loops } = place;
    const options = Object.entries(field.options ?? fail(path, 'a union needs "options"'));
    shape.tags = options.map(([tag]) => tag);
    shape.on = field.on ?? `${name}.type`;
    if (stdin && !field.on) fail(path, 'on stdin a union needs "on", the field that tells its options apart');
    const head = field.on ? [] : [declare(path, { name: shape.on, kind: "text", loops, hidden: true })];
    const tag = format.variables.get(shape.on) ?? fail(`${path}.on`, `no earlier field is named ${shape.on}`);
    if (tag.kind === "number" && shape.tags.some((one) => !/^-?\d+$/.test(one)))
      fail(`${path}.options`, `${shape.on} is a number, so the options are named by numbers`);
    tag.options = shape.tags;
    const alone = options.filter(([, option]) => option.type !== "none").length === 1;
    const parts = options.map(([own, option]) => {
      const named = alone ? place : { ...place, name: `${name}.${own}`, level: 0 };
      return put(option, { ...named, path: `${path}.options.${own}`, inUnion: true });
    });
    shape.inner = parts.map((part) => part.shape);
    return [
      ...head,
      { kind: "choice", on: shape.on, options: new Map(parts.map(({ nodes }, at) => [shape.tags?.[at] ?? "", nodes])) },
    ];
  }

  function put(field: Field, inherited: Place): { shape: Shape; nodes: Node[] } {
    const renamed = field.name !== undefined && field.name !== inherited.name;
    const place = renamed ? { ...inherited, name: field.name as string, level: 0 } : inherited;
    const shape: Shape = { ...field, name: place.name, inner: [] };
    if (field.type === "list" || field.type === "map" || field.type === "tree")
      return { shape, nodes: list(field, place, shape) };
    if (field.type === "record") return { shape, nodes: record(field, place, shape) };
    if (field.type === "union") return { shape, nodes: union(field, place, shape) };
    if (field.type === "none") return { shape, nodes: [] };
    if (field.type !== "literal") return { shape, nodes: [scalar(field, place)] };
    return {
      shape,
      nodes: [breaking({ kind: "word", parts: [{ literal: field.text ?? "" }], newLine: false }, field)],
    };
  }

  for (const [at, field] of params.entries()) {
    const { shape, nodes } = put(field, { path: `params[${at}]`, name: `param${at + 1}`, loops: [], level: 0 });
    format.shapes.push(shape);
    format.layout.push(...nodes);
  }
  return format;
}
