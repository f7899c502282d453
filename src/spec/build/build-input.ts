/**
 * Writes one input from start to end. A source says what it would like each value to be, and the builder moves that to
 * the nearest value that the rules allow. Generation, mutation, enumeration and shrinking differ only in their sources.
 */
import type { Random } from "../../domain/random.js";
import type { Input } from "../../domain/test.js";
import { comparisonHolds, ruleHolds } from "../check.js";
import { clamp, evaluate, type Interval, least, lengthName } from "../expression.js";
import type { Loop, Node, Path, RuleOf, Scalar, Values, Word } from "../model.js";
import { mendProperty, readsCharacters } from "../properties/apply-property.js";
import { PROPERTIES } from "../properties/index.js";
import { lookupIn, setValue, valueAt } from "../values.js";
import { fitted } from "./draw-texts.js";
import { isArithmetic, type Plan, type VariablePlan } from "./plan.js";
import { type Slot, slotRanges } from "./slot-ranges.js";

export interface Source {
  number(slot: Slot, range: Interval): bigint;
  text(slot: Slot, lengths: Interval): string;
  option(slot: Slot, options: readonly string[]): string;
}

/** The tuples of one array that has to be distinct, and how far a search for free values has come. */
interface Taken {
  tuples: Set<Scalar | undefined>;
  cursor?: bigint;
}

/** How far a refused number moves: when it is only taken, and when it has to be a prime or the like. */
const [NEAR, FAR] = [3n, 300n];
const CHARACTERS_A_NUMBER = 4;
const TEXT_TRIES = 4;
/** The most numbers in an input of the search. Larger ones come from `largestInputs`. */
const SEARCH_SIZE = 1000;

/** `size` caps the count of numbers in the input. The result still has to be checked against the rules. */
function buildValues(plan: Plan, source: Source, random: Random, size: number): Values | undefined {
  const values: Values = new Map();
  const { rangeOf, spend } = slotRanges(plan, values);
  const taken = new Map<string[], Taken>();
  const planFor = (name: string): VariablePlan => plan.variables.get(name) as VariablePlan;
  let room = size;

  function accepts({ plan: { variable, checks, distinct }, path }: Slot, value: Scalar): boolean {
    setValue(values, variable.name, path, value);
    if (typeof value === "string") setValue(values, lengthName(variable.name), path, BigInt(value.length));
    if (!checks.every((any) => any.some((one) => comparisonHolds(one, values, path) !== false))) return false;
    const tupleOf = (names: string[]): Scalar =>
      names.length > 1 ? names.map((name) => valueAt(values, name, path)).join(" ") : value;
    if (distinct.some((names) => taken.get(names)?.tuples.has(tupleOf(names)))) return false;
    for (const names of distinct) taken.get(names)?.tuples.add(tupleOf(names));
    return true;
  }

  function writeNumber(slot: Slot, range: Interval): boolean {
    const wanted = clamp(source.number(slot, range), range);
    if (accepts(slot, wanted)) return true;
    const fits = (value: bigint): boolean => value >= range[0] && value <= range[1] && accepts(slot, value);
    for (const { left } of slot.plan.checks.flat()) {
      const divisor = left.kind === "apply" && left.operator === "%" ? left.operands[1] : undefined;
      const step = divisor && evaluate(divisor, lookupIn(values, slot.path))?.[0];
      if (step && (fits(wanted - (wanted % step)) || fits(wanted - (wanted % step) + step))) return true;
    }
    const [unique] = slot.plan.distinct;
    const sweep = unique?.length === 1 ? taken.get(unique) : undefined;
    const reach = slot.plan.checks.flat().some(isArithmetic) ? FAR : NEAR;
    for (let step = 1n; step <= reach; step++) if (fits(wanted + step) || fits(wanted - step)) return true;
    // Sweeping upwards once keeps a long permutation linear in time.
    for (let tries = 0; sweep && tries <= 2 * slot.turns; tries++) {
      sweep.cursor = (sweep.cursor ?? wanted) < range[1] ? (sweep.cursor ?? wanted) + 1n : range[0];
      if (fits(sweep.cursor)) return true;
    }
    return slot.plan.mended;
  }

  function writeText(slot: Slot, [shortest, longest]: Interval): boolean {
    const { alphabet } = slot.plan;
    const letter = (): string => random.pick(alphabet);
    const range: Interval = [shortest, least(longest, BigInt(Math.ceil(room * CHARACTERS_A_NUMBER)))];
    if (range[0] > range[1]) return false;
    const allowed = new Set(alphabet);
    const wanted = source
      .text(slot, range)
      .replace(/./gs, (character) => (allowed.has(character) ? character : letter()));
    let length = Number(clamp(BigInt(wanted.length), range));
    room -= length / CHARACTERS_A_NUMBER;
    for (let tries = 0; tries < TEXT_TRIES; tries++) {
      let text = tries ? Array.from({ length }, letter).join("") : fitted(wanted || letter(), length);
      // Solutions strip and split lines, so spaces come singly and between words.
      if (plan.model.stdin) text = text.replace(/^ | $|(?<= ) /g, alphabet.find((one) => one !== " ") ?? "a");
      if (accepts(slot, text)) return true;
      length = Number(clamp(BigInt(length + 1), range));
    }
    return false;
  }

  function writeValue(slot: Slot): boolean {
    const { variable, options, distinct } = slot.plan;
    if (slot.path.at(-1) === 0) for (const names of distinct) taken.set(names, { tuples: new Set() });
    if (options) {
      const typed = (option: string): Scalar => (variable.kind === "text" ? option : BigInt(option));
      return [source.option(slot, options), ...options].some((option) => accepts(slot, typed(option)));
    }
    const range = rangeOf(slot);
    if (range[0] > range[1]) return false;
    const written = (variable.kind === "number" ? writeNumber : writeText)(slot, range);
    if (written) spend(slot);
    return written;
  }

  function writeWord({ parts }: Word, path: Path, turns: number): boolean {
    return (
      --room >= 0 && parts.every((part) => "literal" in part || writeValue({ plan: planFor(part.name), path, turns }))
    );
  }

  function writeLoop(node: Loop, path: Path): boolean {
    const count = Number(evaluate(node.count, lookupIn(values, path))?.[0] ?? -1);
    if (count < 0 || count * Math.max(1, node.body.length) > room) return false;
    const before = room;
    for (let turn = 0; turn < count; turn++) {
      if (!write(node.body, [...path, turn], count)) return false;
      // Rows as long as the first would not fit, which is better known now than at the end.
      if (turn === 0 && !node.cases && (before - room) * count > 2 * before) return false;
    }
    return true;
  }

  function write(nodes: readonly Node[], path: Path, turns: number): boolean {
    return nodes.every((node) => {
      if (node.kind === "word") return writeWord(node, path, turns);
      if (node.kind === "loop") return writeLoop(node, path);
      return write(node.options.get(String(valueAt(values, node.on, path))) ?? [], path, turns);
    });
  }

  function freshValue(rule: RuleOf<"property">, scope: Path): Scalar {
    const one = planFor(rule.names[0] as string);
    const { variable, options, alphabet, measure } = one;
    if (readsCharacters(plan.model, rule)) return random.pick(options ? [...options.join("")] : alphabet);
    if (options) return variable.kind === "text" ? random.pick(options) : BigInt(random.pick(options));
    const path = variable.loops.map((_, level) => scope[level] ?? 0);
    const narrowed = rangeOf({ plan: one, path, turns: 1 });
    const [low, high] = narrowed[0] < narrowed[1] ? narrowed : (plan.ranges.get(measure) as Interval);
    if (variable.kind === "number") return random.bigint(low, high);
    return Array.from({ length: Number(random.bigint(low, least(high, low + 4n))) }, () => random.pick(alphabet)).join(
      "",
    );
  }

  if (!write(plan.order, [], 1)) return undefined;
  const ordered = plan.properties.flatMap(({ property, names }) => (PROPERTIES[property]?.arrange ? names : []));
  for (const rule of plan.properties)
    mendProperty(plan.model, rule, values, { random, ordered, fresh: (scope) => freshValue(rule, scope) });
  return values;
}

/** An input from this source, unless it could not be made to keep the plan's rules. */
export function buildInput(plan: Plan, source: Source, random: Random, size = SEARCH_SIZE): Input | undefined {
  const { model, rules } = plan;
  const values = buildValues(plan, source, random, size);
  return values && rules.every((rule) => ruleHolds(model, rule, values)) ? model.wire.write(values) : undefined;
}
