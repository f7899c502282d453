import type { Expression, Interval } from "./expression.js";

/** A piece of a token: all of it as a rule, or the `hh`, `:` and `mm` of a time. */
export type Part = { name: string; pattern?: string } | { literal: string };

export interface Word {
  kind: "word";
  parts: Part[];
  /** Whether it starts a line. For the first word of a loop, this speaks of the later turns. */
  newLine: boolean;
  /** It takes the rest of its line, spaces and all. */
  spaces?: boolean;
}

export interface Loop {
  kind: "loop";
  count: Expression;
  body: Node[];
  /** Whether its first turn starts a line. */
  newLine: boolean;
  /** The statement's index for the first turn: 2 in `p_2 ... p_n`. */
  first: number;
  /** Its turns are separate test cases. */
  cases?: boolean;
}

/** Queries of several types: what follows depends on the variable `on`. */
export interface Choice {
  kind: "choice";
  on: string;
  options: Map<string, Node[]>;
}

export type Node = Word | Loop | Choice;

export interface Variable {
  name: string;
  /** A decimal is a number that is held times 10^places. */
  kind: "number" | "text";
  /** Outermost first. */
  loops: Loop[];
  places: number;
  /** Padded with zeros to this many digits. */
  width?: number;
  /** All that the given tests hold for it. */
  seen: Scalar[];
}

export type Relation = "≤" | "<" | "=" | "≠";

export interface Comparison {
  left: Expression;
  relation: Relation;
  right: Expression;
}

export interface GraphTraits {
  directed?: boolean;
  noLoops?: boolean;
  noRepeats?: boolean;
  connected?: boolean;
  acyclic?: boolean;
  /** The variable whose sum round a cycle is never negative. */
  weight?: string;
}

export type Rule =
  /** At least one comparison holds, for each element; or with `some`, for one element at least. */
  | { kind: "holds"; any: Comparison[]; some?: boolean }
  /** A sum over all the loops below `depth`. */
  | { kind: "total"; of: Expression; relation: "≤" | "=" | "≥"; bound: Expression; depth: number }
  /** No two turns of the innermost loop have the same tuple. */
  | { kind: "distinct"; names: string[] }
  | { kind: "sorted"; name: string; descending: boolean }
  | { kind: "one-of"; name: string; values: string[] }
  | { kind: "alphabet"; name: string; characters: string }
  | { kind: "no-leading-zero"; name: string }
  | { kind: "distinct-characters"; name: string }
  | { kind: "occurs"; name: string; characters: string; times: [number, number]; within: "text" | "column" | "grid" }
  | ({ kind: "graph"; from: string; to: string; vertices: Expression; first: number } & GraphTraits);

export type RuleOf<Kind extends Rule["kind"]> = Extract<Rule, { kind: Kind }>;

export interface Format {
  layout: Node[];
  variables: Map<string, Variable>;
}

export interface Model extends Format {
  rules: Rule[];
  /** What the rules allow for each number and length, whatever the others are. */
  stated: Map<string, Interval>;
  /** The same, with the sides that no rule bounds filled in from the given tests. */
  ranges: Map<string, Interval>;
}

export type Scalar = bigint | string;
export type Nested = Scalar | undefined | Nested[];
/** One input: for each variable, a level of array for each loop around it. */
export type Values = Map<string, Nested>;
/** The turn of each enclosing loop. */
export type Path = readonly number[];

export const word = (name: string, newLine: boolean): Word => ({ kind: "word", parts: [{ name }], newLine });

export function loop(count: Expression, body: Node[], newLine = true, first = 1): Loop {
  return { kind: "loop", count, body, newLine, first };
}

export function rulesOf<Kind extends Rule["kind"]>(rules: readonly Rule[], kind: Kind): RuleOf<Kind>[] {
  return rules.filter((rule): rule is RuleOf<Kind> => rule.kind === kind);
}

/** Every word of a layout in order, with the loops around it. */
export function wordsIn(nodes: readonly Node[], loops: Loop[] = []): { word: Word; loops: Loop[] }[] {
  return nodes.flatMap((node) => {
    if (node.kind === "word") return [{ word: node, loops }];
    return node.kind === "loop"
      ? wordsIn(node.body, [...loops, node])
      : wordsIn([...node.options.values()].flat(), loops);
  });
}

export function namesIn(nodes: readonly Node[]): string[] {
  const parts = wordsIn(nodes).flatMap((found) => found.word.parts);
  return [...new Set(parts.flatMap((part) => ("name" in part ? [part.name] : [])))];
}

/** The variable behind a name or a length. */
export function variableOf(format: Format, name: string): Variable | undefined {
  return format.variables.get(name.startsWith("|") ? name.slice(1, -1) : name);
}

export function depthOf(format: Format, name: string): number {
  return variableOf(format, name)?.loops.length ?? 0;
}
