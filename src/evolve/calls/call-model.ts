import type { Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import { pythonLiteral } from "../../domain/python-literal.js";
import { type Value, type View, view } from "../../domain/value.js";
import type { Assessment } from "../input-space.js";
import { readBounds, statedRanges } from "./bounds.js";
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
  unread: string[];
  /** Traits that have only ever led to a refusal or a crash. */
  refuted: Set<string>;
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

/**
 * A stated range that was tied to no slot may bind any number whose examples it fits.
 * Adds a rule for each such slot, and returns the sentences.
 */
function heedLooseRanges(statement: string, slots: Slot[]): string[] {
  const placed = slots.flatMap(({ range, length }) => [range, length]).map(({ low, high }) => `${low} ${high}`);
  const unread = new Set<string>();
  for (const { sentence, low, high } of statedRanges(statement)) {
    if (placed.includes(`${low} ${high}`)) continue;
    const breaks = (seen: View): boolean =>
      (seen.kind === "int" || seen.kind === "float") && (seen.value < low || seen.value > high);
    for (const slot of slots) {
      if (!isNumeric(slot) || slot.range.high !== undefined || slot.examples.map(view).some(breaks)) continue;
      slot.rules.push({ trait: `outside ${low} to ${high}`, doubt: 0.6, breaks });
      unread.add(sentence.trim());
    }
  }
  return [...unread];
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
    refuted: new Set(),
    unread: heedLooseRanges(statement, withInnerSlots(slots)),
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

/** After this many inputs with a trait were refused, and none was answered, proposers give the trait up. */
const REFUSALS = 8;

export function traitLearner(model: CallModel): (assessment: Assessment, refused: boolean) => void {
  const rules = new Map<string, { doubt: number }>([
    ...withInnerSlots(model.slots).flatMap((slot) =>
      slot.rules.map((rule) => [`${slot.name}: ${rule.trait}`, rule] as const),
    ),
    ...model.relations.map((relation) => [relation.trait, relation] as const),
  ]);
  const firstDoubts = new Map([...rules].map(([trait, { doubt }]) => [trait, doubt]));
  const [answered, refusals] = [new Set<string>(), new Map<string, number>()];
  return ({ traits }, refused) => {
    const open = traits.filter((trait) => !answered.has(trait));
    for (const trait of open) {
      const rule = rules.get(trait);
      if (!refused) {
        answered.add(trait);
        if (model.refuted.delete(trait) && rule) rule.doubt = firstDoubts.get(trait) ?? rule.doubt;
        continue;
      }
      // The blame is shared among the traits that could be the cause.
      refusals.set(trait, (refusals.get(trait) ?? 0) + 1 / open.length);
      if (!rule || (refusals.get(trait) ?? 0) < REFUSALS) continue;
      model.refuted.add(trait);
      rule.doubt = Math.max(rule.doubt, 0.9);
    }
  };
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
  const broken = new Map<string, Rule>();
  args.forEach((value, at) => {
    walk(model.slots[at], value, (slot, seen) => {
      for (const rule of slot.rules) {
        if ((rule.larger || rule.overlooked) && rule.breaks(seen)) broken.set(`${slot.name}: ${rule.trait}`, rule);
      }
      for (const mark of marksOf(seen)) features.add(`${slot.name} ${mark}`);
    });
  });
  const larger = [...broken.values()].some((rule) => rule.larger);
  const overlooked = traits.filter((trait) => broken.get(trait)?.overlooked);
  const rest = { traits, doubts, larger, overlooked, features: [...features] };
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
