import type { Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import { pythonLiteral } from "../../domain/python-literal.js";
import { type Value, type View, view } from "../../domain/value.js";
import type { Assessment } from "../input-space.js";
import { readBounds } from "./bounds.js";
import { type Constants, readConstants } from "./constants.js";
import { collectionRules, hasRepeat, isSorted } from "./rules/collections.js";
import { type Evidence, proseOf } from "./rules/evidence.js";
import { kindRules } from "./rules/kinds.js";
import { lengthRules } from "./rules/lengths.js";
import { numberRules } from "./rules/numbers.js";
import { inferRelations, type Relation } from "./rules/relations.js";
import { textRules } from "./rules/texts.js";
import { readParameters } from "./signature.js";
import {
  argumentSlots,
  FORBIDDEN,
  isNumeric,
  itemsOf,
  lengthOf,
  type Rule,
  type Slot,
  walk,
  withInnerSlots,
} from "./slot.js";

/** What is believed about a function's arguments. */
export interface CallModel {
  slots: Slot[];
  relations: Relation[];
  constants: Constants;
  /** A validator has the last word, so inputs are worth trying even where the model doubts them. */
  validated: boolean;
}

/** Solutions whose constants are read, beside the references. */
const MAX_READ = 12;

function inferRules(slot: Slot, evidence: Evidence): Rule[] {
  const text = slot.kinds.includes("str");
  const examples = slot.examples.map(view);
  return [
    ...kindRules(slot, evidence),
    ...(isNumeric(slot) ? numberRules(slot, evidence) : []),
    ...(text || slot.item || slot.fields ? lengthRules(slot, evidence) : []),
    ...(text ? textRules(slot, evidence) : []),
    ...collectionRules(slot, evidence),
  ].filter((rule) => !examples.some((seen) => rule.breaks(seen)));
}

export async function inferCallModel(problem: Problem, references: Program[], calls: Value[][]): Promise<CallModel> {
  const statement = problem.statement ?? problem.prompt ?? "";
  const prompt = problem.prompt ? [{ language: problem.language ?? "python", code: problem.prompt }] : [];
  const slots = argumentSlots(calls, await readParameters([...prompt, ...references], problem.entry_point ?? ""));
  const stated = readBounds(statement, slots, calls);

  // A reference often repeats the statement as its docstring, which must not pass for code.
  const code = references
    .map((reference) => reference.code.replace(/("""|''')[\s\S]*?\1|\/\*[\s\S]*?\*\//g, ""))
    .join("\n");
  const evidence = { prose: proseOf(statement), code };
  for (const slot of withInnerSlots(slots)) slot.rules = inferRules(slot, evidence);
  const others = problem.solutions.filter(({ language }) => language !== "cpp").slice(0, MAX_READ);
  return {
    slots,
    relations: [...stated, ...inferRelations(slots, calls, evidence)],
    constants: await readConstants(statement, [...references, ...references, ...others]),
    validated: problem.validator !== undefined,
  };
}

/** The doubt about each rule that the arguments break. */
export function doubtsAbout(model: CallModel, args: Value[]): Record<string, number> {
  const doubts: Record<string, number> = {};
  args.forEach((value, at) => {
    walk(model.slots[at], value, (slot, seen) => {
      for (const rule of slot.rules) if (rule.breaks(seen)) doubts[`${slot.name}: ${rule.trait}`] = rule.doubt;
    });
  });
  for (const relation of model.relations) if (relation.breaks(args)) doubts[relation.trait] = relation.doubt;
  return doubts;
}

function marksOf(seen: View): string[] {
  if (seen.kind === "int" || seen.kind === "float") {
    const value = Number(seen.value);
    return [Math.abs(value) <= 2 ? `${value | 0}` : `${Math.sign(value)}e${Math.floor(Math.log10(Math.abs(value)))}`];
  }
  const [length, items] = [lengthOf(seen), itemsOf(seen)];
  if (length === undefined) return [seen.kind];
  const marks = [`length ${length < 4 ? length : 2 ** Math.floor(Math.log2(length))}`];
  if (items.length < 2) return marks;
  const negative = items.every((item) => typeof item === "number" && item < 0);
  return [...marks, `repeat ${hasRepeat(items)}, sorted ${isSorted(items)}, negative ${negative}`];
}

export function assessCall(model: CallModel, args: Value[]): Assessment {
  const doubts = doubtsAbout(model, args);
  const traits = Object.keys(doubts);
  const features = new Set<string>();
  let larger = false;
  args.forEach((value, at) => {
    walk(model.slots[at], value, (slot, seen) => {
      larger ||= slot.rules.some((rule) => rule.larger && rule.breaks(seen));
      for (const mark of marksOf(seen)) features.add(`${slot.name} ${mark}`);
    });
  });
  const rest = { traits, doubts, larger, features: [...features] };
  const forbidden = traits.find((trait) => doubts[trait] === FORBIDDEN);
  if (forbidden) return { standing: "illegal", reason: `the statement rules this out: ${forbidden}`, ...rest };
  if (!traits.length)
    return { standing: "familiar", reason: "it has the types, ranges and shapes of the given tests", ...rest };
  return {
    standing: "novel",
    reason: `the statement does not rule out its new traits (${traits.join("; ")})`,
    ...rest,
  };
}

function describeRules(rules: Pick<Rule, "trait" | "doubt">[]): string[] {
  const listed = (lead: string, low: number, high: number): string[] => {
    const traits = rules.filter(({ doubt }) => doubt > low && doubt <= high).map(({ trait }) => trait);
    return traits.length ? [`${lead}: ${traits.join(", ")}`] : [];
  };
  return [
    ...listed("ruled out by the statement", 0.99, 1),
    ...listed("avoided", 0.7, 0.94),
    ...listed("tried where solutions agree", 0.2, 0.7),
  ];
}

export function describeCallModel({ slots, relations }: CallModel): string[] {
  const lines = withInnerSlots(slots).map(({ name, kinds, examples, rules }) => {
    const example = examples.length ? `, such as ${pythonLiteral(examples[0] ?? null).slice(0, 40)}` : "";
    return [`${name}: ${kinds.join(" or ")}${example}`, ...describeRules(rules)].join("; ");
  });
  return [...lines, ...describeRules(relations).map((line) => `Between arguments, ${line}`)];
}
