import type { Language } from "../../domain/program.js";
import type { Node } from "../../grade/syntax-tree.js";
import type { Dialect } from "./dialects.js";
import type { Kind } from "./kinds.js";
import type { Edit } from "./tree.js";

/** The program being mutated. */
export interface Source {
  language: Language;
  dialect: Dialect;
  /** Its types are declared and checked, so a slip must keep them. */
  typed: boolean;
  /** Indentation makes its blocks, and statements have no semicolons. */
  indented: boolean;
  code: string;
  root: Node;
  /** The function that tests call, where it is known. */
  entry: Node | undefined;
  kindOf(node: Node): Kind;
  /** The node only reads and splits the input. */
  isReading(node: Node): boolean;
}

/** What to look for, and each thing to put in its place. */
export type Table = Record<string, string[]>;
export type Tables = Partial<Record<Language | "all", Table>>;

/** One kind of slip. */
export interface Operator {
  name: string;
  /** From 1 to 4: how often its mutants pass a weak suite. Subtler operators get more of the limit. */
  subtlety: number;
  /** It can change an expression's type, which C++ refuses inside `min` and `max`. */
  retypes?: boolean;
  /** Infix operators and the names of called functions. */
  swaps?: Tables;
  /** Expressions with holes: see pattern.ts. */
  rewrites?: Tables;
  /** For slips that no table can say. */
  edits?(node: Node, source: Source): Edit[];
}

export function replacing(node: Node | undefined, ...texts: string[]): Edit[] {
  return node ? texts.map((text) => ({ node, text })) : [];
}

/** An edit that puts a statement before or after another. */
export function inserting(statement: string, side: "before" | "after", node: Node, source: Source): Edit {
  const indent = source.code.slice(source.code.lastIndexOf("\n", node.start - 1) + 1, node.start);
  const both = side === "before" ? [statement, node.text] : [node.text, statement];
  const ownLine = indent.trim() === "";
  if (source.indented) return { node, text: both.join(ownLine ? `\n${indent}` : "; ") };
  const inBlock = /^(?:block|statement_block|compound_statement)$/.test(node.parent?.type ?? "");
  if (!inBlock) return { node, text: `{ ${both.join(" ")} }` };
  return { node, text: both.join(ownLine ? `\n${indent}` : " ") };
}
