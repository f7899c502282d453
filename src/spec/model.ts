/** A spec in the form that the engine works on: named columns of values, laid out in loops, and rules about them. */
import { type Expression, lengthName, type Reference, referencesIn } from "./expression.js";

/** A piece of a token: all of it as a rule, or the `hh`, `:` and `mm` of a time. */
export type Part = { name: string; pattern?: string } | { literal: string };

export interface Word {
  kind: "word";
  parts: Part[];
  /** Whether it starts a line. For the first word of a loop, this speaks of the later turns. */
  newLine: boolean;
  /** It takes the rest of its line, spaces and all. */
  spaces?: boolean;
  /** It is a length or a type that the input shows without writing it. */
  hidden?: boolean;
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
  /** The line that follows its last turn. */
  until?: string;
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
  /** It is a list's length, or the tag of a union, and no value of the input. */
  hidden?: boolean;
  /** Its type allows these values alone. */
  options?: string[];
  /** All that the given tests hold for it. */
  seen: Scalar[];
}

export type Relation = "≤" | "<" | "=" | "≠";

export interface Comparison {
  left: Expression;
  relation: Relation;
  right: Expression;
}

export type Rule =
  /** At least one comparison holds, for each element; or with `some`, for one element at least. */
  | { kind: "holds"; any: Comparison[]; some?: boolean }
  /** A sum over all the loops below `depth`. */
  | { kind: "total"; of: Expression; relation: "≤" | "=" | "≥"; bound: Expression; depth: number }
  /** One of `PROPERTIES` holds for what the columns have below `depth` loops. */
  | { kind: "property"; property: string; names: string[]; depth: number; args: (Expression | string)[] };

export type RuleOf<Kind extends Rule["kind"]> = Extract<Rule, { kind: Kind }>;

export interface Format {
  layout: Node[];
  variables: Map<string, Variable>;
  /** For each named list, its length, then that of its rows, and so on. */
  lengths?: Map<string, Expression[]>;
  /** On stdin a text is a word or a line, so it is never empty and has no line break. */
  stdin: boolean;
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

export function propertiesOf(rules: readonly Rule[], property: string, name?: string): RuleOf<"property">[] {
  return rulesOf(rules, "property").filter(
    (rule) => rule.property === property && (name === undefined || rule.names[0] === name),
  );
}

export function referencesOf({ left, right }: Comparison): Reference[] {
  return [...referencesIn(left), ...referencesIn(right)];
}

/** The variables that a rule is about. */
export function namesOf(format: Format, rule: Rule): string[] {
  if (rule.kind === "property") return rule.names;
  const references = rule.kind === "total" ? referencesIn(rule.of) : rule.any.flatMap(referencesOf);
  return [...new Set(references.flatMap(({ name }) => variableOf(format, name)?.name ?? []))];
}

/** The name under which a variable's range is kept: a text is ranged by its length. */
export const rangeName = (one: Variable): string => (one.kind === "text" ? lengthName(one.name) : one.name);

/** How many of a variable's loops are over test cases. Rules leave their indices out. */
export const casesAround = (one: Variable): number => one.loops.filter(({ cases }) => cases).length;

/** It repeats within one case. */
export const isColumn = (one: Variable): boolean => one.loops.length > casesAround(one);
