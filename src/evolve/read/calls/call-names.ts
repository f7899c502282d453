/** The names that a function's statement has for its columns and its lengths. */
import { comparison, holds } from "../../../spec/comparisons.js";
import type { Model } from "../../../spec/compile-spec.js";
import { apply, constant, type Expression, plus } from "../../../spec/expression.js";
import type { Shape } from "../../../spec/fields.js";
import { depthOf, type Rule } from "../../../spec/model.js";
import { emptyDraft } from "../format/draft.js";
import type { InferredFormat } from "../format/infer-format.js";
import { splitName } from "../statement/math.js";
import type { Statement } from "../statement/sections.js";
import { lettered } from "./call-statement.js";

const textOf = ({ sentences }: Statement): string => sentences.map(({ text }) => text).join("\n");
const rowPattern = (list: string): RegExp =>
  new RegExp(String.raw`\b${lettered(list)}(?:_([a-z]) (?:=|is)| =) [[(]([\w{}, ]+)[\])]`, "g");

/** `edges[i] = [u, v]` names two columns. `edges[i].length == 2` only counts them. */
export function columnsIn(statement: Statement, list: string): (string | undefined)[] | undefined {
  const text = textOf(statement);
  const named = rowPattern(list)
    .exec(text)?.[2]
    ?.split(/, ?/)
    .map((name) => splitName(name).base.replace(/\W/g, ""));
  if (named?.every((name) => /^[A-Za-z]/.test(name))) return named;
  const width = new RegExp(String.raw`len\(${lettered(list)}_i\) = ([2-6])\b`).exec(text)?.[1];
  return width ? Array.from({ length: Number(width) }, () => undefined) : undefined;
}

const leavesOf = (shape: Shape): string[] => (shape.inner.length ? shape.inner.flatMap(leavesOf) : [shape.name]);

function aliasesOf({ shapes, variables, lengths }: Model, statement: Statement): Map<string, string[]> {
  const text = textOf(statement);
  const aliases = new Map<string, string[]>();
  function name(spelling: string, shape: Shape): void {
    aliases
      .set(
        spelling,
        leavesOf(shape).filter((leaf) => variables.has(leaf) && !variables.get(leaf)?.hidden),
      )
      .set(`len ${spelling}`, [shape.name]);
    const row = shape.type === "record" ? shape : shape.inner[0];
    if (row?.type === "record")
      for (const [at, field] of row.inner.entries()) aliases.set(`${spelling}_${at}`, leavesOf(field));
  }
  for (const shape of shapes) {
    name(lettered(shape.name), shape);
    const [, letter, columns] = rowPattern(shape.name).exec(text) ?? [];
    for (const [at, column] of (columns?.split(/, ?/) ?? []).entries()) {
      const [base, field] = [lettered(splitName(column).base), (letter ? shape.inner[0] : shape)?.inner[at]];
      // Two lists may name their columns alike, and tell them apart by the letter of the index.
      if (field && letter) aliases.set(`${base}_${letter}`, leavesOf(field));
      if (field && (!letter || !aliases.has(base))) aliases.set(base, leavesOf(field));
    }
  }
  for (const one of variables.values())
    if (!one.hidden && !aliases.has(lettered(one.name))) aliases.set(lettered(one.name), [one.name]);
  // A docstring may shorten a name, or have one of its own for the only list.
  const lists = shapes.filter((shape) => lengths?.has(shape.name) || shape.type === "text");
  for (const [, sized, plain] of text.matchAll(/[≤<] (?:len\(([A-Za-z]+)|([A-Za-z]{3,}))/g)) {
    const longer = shapes.filter((shape) => plain && shape.name.startsWith(plain));
    const [only, other] = sized ? lists : longer;
    if (only && !other && !aliases.has(sized ?? plain ?? "")) name(sized ?? plain ?? "", only);
  }
  return aliases;
}

/** The ways of naming a length. `name` stands for `times * name + offset`, and `list` is as a formula writes it. */
const DEFINITIONS = [
  String.raw`(?<![\w)] ?[-+*/] ?|\w)(?<times>\d?)(?: ?\* ?)?(?<name>[A-Za-z]+)(?<offset> [+-] \d)? = len\((?<list>\w+)\)(?! [-+*/])`,
  String.raw`len\((?<list>\w+)\) = (?:len\(\w+\) = )*(?<times>\d?)(?: ?\* ?)?(?<name>[A-Za-z]+)\b(?<offset> [+-] \d)?(?![(_]| [-+*/])`,
  String.raw`\b(?<list>\w+),? (?:(?:both|each) )?(?:of|having|with) (?:length|size) (?<name>[a-zA-Z])\b(?<offset> [+-] \d)?`,
  String.raw`\b(?<list>\w+) (?:of|containing|consisting of|contains|has) (?<name>[b-zB-Z])(?<offset> [+-] \d)? (?:[\w-]+ )?(?:integers|elements|numbers|strings)\b`,
].map((source) => new RegExp(source, "g"));
const GRID = /\b(\w+)(?: [x*] | rows and )(\w+) (?:columns|(?:[\w-]+ ){0,3}?(?:matrix|grid|board|array))\b/g;

export function callFormat(model: Model, statement: Statement): { format: InferredFormat; implied: Rule[] } {
  const aliases = aliasesOf(model, statement);
  const defined = new Map<string, Expression>();
  const implied: Rule[] = [];
  const text = textOf(statement);

  function lengthOf(written: string): Expression | undefined {
    const { base, subscript } = splitName(written);
    const own = aliases.get(`len ${base}`)?.[0] ?? "";
    const isText = model.variables.get(own)?.kind === "text" && depthOf(model, own) === (subscript ? 1 : 0);
    const length =
      model.lengths?.get(own)?.[subscript ? 1 : 0] ?? (isText ? { kind: "variable", name: `|${own}|` } : undefined);
    if (length?.kind !== "variable" || !subscript) return length;
    // A name for the length of a row says that all rows are equally long.
    implied.push(holds(comparison({ ...length, back: 1 }, "=", length)));
    return { ...length, at: 0 };
  }

  function define(name: string, list: string, times = "", offset = ""): void {
    const length = aliases.has(name) || defined.has(name) || name === "len" ? undefined : lengthOf(list);
    const shifted = length && plus(length, -Number(offset.replaceAll(" ", "")));
    if (shifted) defined.set(name, times ? apply("/", shifted, constant(Number(times))) : shifted);
  }

  for (const { groups = {} } of DEFINITIONS.flatMap((pattern) => [...text.matchAll(pattern)]))
    define(groups.name ?? "", groups.list ?? "", groups.times, groups.offset);
  const grid = model.shapes.find(({ name }) => depthOf(model, name) === 2);
  for (const [, rows = "", columns = ""] of grid ? text.matchAll(GRID) : []) {
    define(rows, lettered(grid?.name ?? ""));
    define(columns, `${lettered(grid?.name ?? "")}_i`);
  }
  return { format: { ...emptyDraft(), ...model, aliases, defined }, implied };
}

/** The statement less the phrases that only name columns, which the fields now hold. */
export function withoutRowNames(statement: Statement, { shapes }: Model): Statement {
  const records = shapes.filter(({ type, inner }) => type === "record" || inner[0]?.type === "record");
  const sentences = statement.sentences.map((sentence) => ({
    ...sentence,
    text: records.reduce(
      (text, { name }) => text.replace(rowPattern(name), (_, letter) => lettered(name) + (letter ? `_${letter}` : "")),
      sentence.text,
    ),
  }));
  return { ...statement, sentences };
}
