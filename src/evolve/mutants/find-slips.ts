import type { Language } from "../../domain/program.js";
import type { Node } from "../../grade/syntax-tree.js";
import { isEquivalent } from "./equivalent.js";
import { type Operator, replacing, type Source, type Tables } from "./operator.js";
import { OPERATORS } from "./operators/index.js";
import { fill, match, parsePattern } from "./pattern.js";
import { mutationSites } from "./sites.js";
import { calleeOf, type Edit } from "./tree.js";

export interface Slip extends Edit {
  operator: Operator;
}

interface Ready {
  operator: Operator;
  swaps: Map<string, string[]>;
  rewrites: { pattern: Node; templates: Node[] }[];
}

const INFIX = /^(?:binary_\w+|boolean_operator|comparison_operator|(?:augmented_)?assignment\w*)$/;
/** A huge program is mutated at evenly spaced places. */
const MAX_SITES = 6000;
const ready = new Map<Language, Promise<Ready[]>>();

function rows(tables: Tables | undefined, language: Language): [string, string[]][] {
  return Object.entries({ ...tables?.all, ...tables?.[language] });
}

async function prepare(operator: Operator, source: Source): Promise<Ready> {
  const { language } = source;
  const rewrites = rows(operator.rewrites, language).map(async ([from, to]) => ({
    pattern: await parsePattern(source, from),
    templates: await Promise.all(to.map((template) => parsePattern(source, template))),
  }));
  return { operator, swaps: new Map(rows(operator.swaps, language)), rewrites: await Promise.all(rewrites) };
}

function editsAt(node: Node, { operator, swaps, rewrites }: Ready, source: Source): Edit[] {
  const word = !node.named && INFIX.test(node.parent?.type ?? "") ? node : calleeOf(node);
  const edits = replacing(word, ...(swaps.get(word?.text ?? "") ?? []));
  if (!node.named) return edits;
  // What is assigned to must stay assignable.
  const isTarget = node.field === "left" && !/^(?:binary|boolean)_/.test(node.parent?.type ?? "");
  for (const { pattern, templates } of isTarget ? [] : rewrites) {
    const bindings = pattern.type === node.type ? match(pattern, node, source) : undefined;
    if (bindings) edits.push(...replacing(node, ...templates.map((to) => fill(to, bindings, node, source.dialect))));
  }
  return [...edits, ...(operator.edits?.(node, source) ?? [])];
}

/** Every slip that any operator can make in the program. */
export async function findSlips(source: Source): Promise<Slip[]> {
  const { language } = source;
  const preparing = ready.get(language) ?? Promise.all(OPERATORS.map((operator) => prepare(operator, source)));
  ready.set(language, preparing);
  const operators = await preparing;
  const sites = mutationSites(source);
  const stride = Math.ceil(sites.length / MAX_SITES);
  return sites
    .filter((node, at) => at % stride === 0 && !node.broken)
    .flatMap((node) =>
      operators.flatMap((each) => editsAt(node, each, source).map((edit) => ({ ...edit, operator: each.operator }))),
    )
    .filter((slip) => !isEquivalent(slip, source));
}
