/**
 * Writes one input from start to end. A source says what it would like each value to be, and the builder moves that to
 * the nearest value that the rules allow. Generation, mutation, enumeration and shrinking differ only in their sources.
 */
import type { Random } from "../../random.js";
import { clamp, constant, evaluate, type Interval, type Lookup, referencesIn, substitute } from "../expression.js";
import { type Comparison, type Loop, type Node, namesIn, type Path, type Scalar, type Values } from "../model.js";
import { comparisonHolds } from "../rules/check-rules.js";
import { narrow } from "../rules/ranges.js";
import { lookupIn, setValue, valueAt } from "../values.js";
import { finishInput, tidyText } from "./finish-input.js";
import type { Plan, VariablePlan } from "./plan.js";
import { repairEdges } from "./repair-edges.js";

export interface Slot {
  plan: VariablePlan;
  path: Path;
  /** How many turns its innermost loop has. */
  turns: number;
}

export interface Source {
  /** A number, or the length of a text. */
  number(slot: Slot, range: Interval): bigint;
  text(slot: Slot, length: number): string;
  option(slot: Slot, options: readonly string[]): string;
}

const NEAR = 8n;
const FAR = 300n;

/** `size` caps the numbers and characters of the input. The result still has to be checked against the rules. */
export function buildValues(plan: Plan, source: Source, random: Random, size: number): Values | undefined {
  const { model } = plan;
  const values: Values = new Map();
  const taken = new Map<string, { tuples: Set<string>; cursor?: bigint }>();
  const spent = new Map<string, bigint>();
  let room = size;

  function lookupAt(path: Path): Lookup {
    const written = lookupIn(values, path);
    return (leaf) =>
      written(leaf) ?? (leaf.kind === "variable" && !leaf.back ? model.ranges.get(leaf.name) : undefined);
  }

  const totalKey = (rule: VariablePlan["totals"][number], path: Path): string =>
    `${model.rules.indexOf(rule)} ${path.slice(0, rule.depth)}`;

  function rangeOf({ plan: { measure, bounds, totals, variable }, path, turns }: Slot): Interval {
    let range = model.ranges.get(measure) as Interval;
    if (!bounds.length && !totals.length) return range;
    const lookup = lookupAt(path);
    const turn = path.at(-1) ?? 0;
    const budgets = totals.map((rule): Comparison => {
      const later = BigInt(variable.loops.length ? turns - turn - 1 : 0);
      const smallest =
        evaluate(rule.of, (leaf) => (leaf.kind === "variable" ? model.ranges.get(leaf.name) : undefined))?.[0] ?? 0n;
      const left =
        (evaluate(rule.bound, lookup)?.[1] ?? 0n) - (spent.get(totalKey(rule, path)) ?? 0n) - later * smallest;
      return { left: rule.of, relation: rule.relation === "=" && !later ? "=" : "≤", right: constant(left) };
    });
    const here = (side: Comparison["left"]): Comparison["left"] =>
      substitute(side, (one) =>
        one.name === measure && (one.at === turn || one.at === turn - turns)
          ? { kind: "variable", name: measure }
          : one,
      );
    for (const comparison of [...bounds, ...budgets]) {
      const { left, right } = comparison;
      const fixed = [...referencesIn(left), ...referencesIn(right)].some((one) => one.at !== undefined);
      range = narrow(
        range,
        measure,
        fixed ? { ...comparison, left: here(left), right: here(right) } : comparison,
        lookup,
      );
    }
    return range;
  }

  function tuplesOf(names: string[], path: Path): { tuples: Set<string>; cursor?: bigint } {
    const key = `${names} ${path.slice(0, -1)}`;
    if (!taken.has(key)) taken.set(key, { tuples: new Set() });
    return taken.get(key) as { tuples: Set<string> };
  }

  function accepts({ plan: { variable, checks, distinct }, path }: Slot, value: Scalar): boolean {
    setValue(values, variable.name, path, value);
    if (typeof value === "string") setValue(values, `|${variable.name}|`, path, BigInt(value.length));
    if (!checks.every((any) => any.some((one) => comparisonHolds(one, values, path) !== false))) return false;
    const tuples = distinct.map(
      (names) => [tuplesOf(names, path).tuples, names.map((name) => valueAt(values, name, path)).join(" ")] as const,
    );
    if (tuples.some(([seen, tuple]) => seen.has(tuple))) return false;
    for (const [seen, tuple] of tuples) seen.add(tuple);
    return true;
  }

  function writeNumber(slot: Slot, range: Interval): boolean {
    const wanted = clamp(source.number(slot, range), range);
    if (accepts(slot, wanted)) return true;
    const fits = (value: bigint): boolean => value >= range[0] && value <= range[1] && accepts(slot, value);
    for (const [{ left } = { left: undefined }] of slot.plan.checks) {
      const step =
        left?.kind === "apply" &&
        left.operator === "%" &&
        left.operands[1] &&
        evaluate(left.operands[1], lookupAt(slot.path))?.[0];
      if (step && (fits(wanted - (wanted % step)) || fits(wanted - (wanted % step) + step))) return true;
    }
    const [unique] = slot.plan.distinct;
    const sweep = unique?.length === 1 ? tuplesOf(unique, slot.path) : undefined;
    for (let step = 1n; step <= (sweep ? NEAR : FAR); step++)
      if (fits(wanted + step) || fits(wanted - step)) return true;
    if (!sweep) return false;
    // Sweeping once from the bottom keeps a long permutation linear in time.
    for (let tries = 0; tries <= slot.turns; tries++) {
      sweep.cursor = (sweep.cursor ?? range[0] - 1n) + 1n;
      if (fits(sweep.cursor)) return true;
    }
    return false;
  }

  function writeValue(slot: Slot): boolean {
    const { variable, options, alphabet, totals, measure } = slot.plan;
    if (options) {
      const typed = (option: string): Scalar => (variable.kind === "text" ? option : BigInt(option));
      const usable = options.filter((option) => variable.kind === "text" || /^-?\d+$/.test(option));
      return [source.option(slot, usable), ...usable].some((option) => accepts(slot, typed(option)));
    }
    const range = rangeOf(slot);
    if (range[0] > range[1]) return false;
    if (variable.kind === "number") {
      if (!writeNumber(slot, range)) return false;
    } else {
      const length = Number(clamp(source.number(slot, range), range));
      room -= length;
      if (room < 0) return false;
      const fresh = (): string => Array.from({ length }, () => random.pick(alphabet)).join("");
      const written = [0, 1, 2, 3].some((tries) =>
        accepts(slot, tidyText(plan, slot.plan, tries ? fresh() : source.text(slot, length), random)),
      );
      if (!written) return false;
    }
    for (const rule of totals.filter(({ of }) => referencesIn(of).at(-1)?.name === measure)) {
      const key = totalKey(rule, slot.path);
      spent.set(key, (spent.get(key) ?? 0n) + (evaluate(rule.of, lookupIn(values, slot.path))?.[0] ?? 0n));
    }
    return true;
  }

  /** A graph's rules are about all its edges at once, so they are written before the rest of their rows. */
  function writeEdges(node: Loop, path: Path, turns: number): boolean {
    const graph = plan.graphs.find(({ from }) => model.variables.get(from)?.loops.at(-1) === node);
    if (!graph) return true;
    const vertices = Number(evaluate(graph.vertices, lookupIn(values, path))?.[0]);
    const range: Interval = [BigInt(graph.first), BigInt(graph.first + vertices - 1)];
    const wish = (name: string, turn: number): number =>
      Number(
        clamp(
          source.number({ plan: plan.variables.get(name) as VariablePlan, path: [...path, turn], turns }, range),
          range,
        ),
      ) - graph.first;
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

  function write(nodes: readonly Node[], path: Path, turns: number): boolean {
    return nodes.every((node) => {
      if (node.kind === "choice")
        return write(node.options.get(String(valueAt(values, node.on, path))) ?? [], path, turns);
      if (node.kind === "word") {
        const names =
          node.parts.length > 1 ? namesIn([node]) : node.parts.map((part) => ("name" in part ? part.name : ""));
        const open = names.filter((name) => name && valueAt(values, name, path) === undefined);
        return (
          --room >= 0 &&
          open.every((name) => writeValue({ plan: plan.variables.get(name) as VariablePlan, path, turns }))
        );
      }
      const count = Number(evaluate(node.count, lookupIn(values, path))?.[0] ?? -1);
      if (count < 0 || count > room || !writeEdges(node, path, count)) return false;
      for (let turn = 0; turn < count; turn++) if (!write(node.body, [...path, turn], count)) return false;
      return true;
    });
  }

  if (!write(model.layout, [], 1)) return undefined;
  finishInput(plan, values, random);
  return values;
}
