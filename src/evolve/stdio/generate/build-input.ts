/**
 * Writes one input from start to end. A source says what it would like each value to be, and the builder moves that to
 * the nearest value that the rules allow. Generation, mutation, enumeration and shrinking differ only in their sources.
 */
import type { Random } from "../../random.js";
import { clamp, evaluate, type Interval, lengthName } from "../expression.js";
import type { Loop, Node, Path, Scalar, Values, Word } from "../model.js";
import { comparisonHolds } from "../rules/check-rules.js";
import { lookupIn, setValue, valueAt } from "../values.js";
import { finishInput, tidyText } from "./finish-input.js";
import { isArithmetic, type Plan, type VariablePlan } from "./plan.js";
import { repairEdges } from "./repair-edges.js";
import { type Slot, slotRanges } from "./slot-ranges.js";

export interface Source {
  /** A number, or the length of a text. */
  number(slot: Slot, range: Interval): bigint;
  text(slot: Slot, length: number): string;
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

/** `size` caps the count of numbers in the input. The result still has to be checked against the rules. */
export function buildValues(plan: Plan, source: Source, random: Random, size: number): Values | undefined {
  const { model } = plan;
  const values: Values = new Map();
  const { rangeOf, spend } = slotRanges(model, values);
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
    return false;
  }

  function writeText(slot: Slot, range: Interval): boolean {
    const length = Number(clamp(source.number(slot, range), range));
    room -= length / CHARACTERS_A_NUMBER;
    for (let tries = 0; tries < TEXT_TRIES && room >= 0; tries++) {
      const text = tries
        ? Array.from({ length }, () => random.pick(slot.plan.alphabet)).join("")
        : source.text(slot, length);
      if (accepts(slot, tidyText(plan, slot.plan, text, random))) return true;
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
    const written = range[0] <= range[1] && (variable.kind === "number" ? writeNumber : writeText)(slot, range);
    if (written) spend(slot);
    return written;
  }

  function writeWord({ parts }: Word, path: Path, turns: number): boolean {
    const isDone = (name: string): boolean => valueAt(values, name, path) !== undefined;
    return (
      --room >= 0 &&
      parts.every(
        (part) => "literal" in part || isDone(part.name) || writeValue({ plan: planFor(part.name), path, turns }),
      )
    );
  }

  /** A graph's rules are about all its edges at once, so they are written before the rest of their rows. */
  function writeEdges(node: Loop, path: Path, turns: number): boolean {
    const graph = plan.graphs.find(({ from }) => model.variables.get(from)?.loops.at(-1) === node);
    if (!graph) return true;
    const vertices = Number(evaluate(graph.vertices, lookupIn(values, path))?.[0]);
    const range: Interval = [BigInt(graph.first), BigInt(graph.first + vertices - 1)];
    const wish = (name: string, turn: number): number => {
      const wanted = source.number({ plan: planFor(name), path: [...path, turn], turns }, range);
      return Number(clamp(wanted, range)) - graph.first;
    };
    const wanted = Array.from({ length: turns }, (_, turn) => ({
      from: wish(graph.from, turn),
      to: wish(graph.to, turn),
    }));
    const edges = repairEdges(graph, vertices, wanted, random);
    for (const [turn, { from, to }] of (edges ?? []).entries()) {
      setValue(values, graph.from, [...path, turn], BigInt(from + graph.first));
      setValue(values, graph.to, [...path, turn], BigInt(to + graph.first));
    }
    return edges !== undefined;
  }

  function writeLoop(node: Loop, path: Path): boolean {
    const count = Number(evaluate(node.count, lookupIn(values, path))?.[0] ?? -1);
    if (count < 0 || count * Math.max(1, node.body.length) > room || !writeEdges(node, path, count)) return false;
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

  if (!write(model.layout, [], 1)) return undefined;
  finishInput(plan, values, random);
  return values;
}
