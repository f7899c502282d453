import type { TreeCursor } from "web-tree-sitter";
import { NearmissError } from "../../domain/errors.js";
import type { Language } from "../../domain/program.js";
import { withSyntaxTree } from "../syntax.js";

const MAX_DEPTH = 600;

/** A syntax node as plain data, which outlives its tree and is far quicker to walk more than once. */
export interface Syntax {
  type: string;
  /** Its role in its parent. */
  field: string | null;
  text: string;
  start: number;
  /** Named children, less comments. */
  parts: Syntax[];
  /** Keywords and punctuation. */
  tokens: Syntax[];
}

function copy(cursor: TreeCursor, source: string, depth: number): Syntax {
  if (depth > MAX_DEPTH) throw new NearmissError("invalid_input", `nests deeper than ${MAX_DEPTH} levels`);
  const start = cursor.startIndex;
  const text = source.slice(start, cursor.endIndex);
  const node: Syntax = { type: cursor.nodeType, field: cursor.currentFieldName, text, start, parts: [], tokens: [] };
  if (!cursor.gotoFirstChild()) return node;
  do {
    const type = cursor.nodeType;
    if (type === "," || type === "comment" || type === "line_continuation") continue;
    (cursor.nodeIsNamed ? node.parts : node.tokens).push(copy(cursor, source, depth + 1));
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}

/** Parses a script. Throws `invalid_input`, with the line, on a syntax error. */
export function parseScript(language: Language, source: string): Promise<Syntax> {
  return withSyntaxTree(language, source, (root) => {
    if (root.hasError) {
      let broken = root;
      for (let child = broken; child; child = broken.children.find((it) => it.hasError) as typeof root) broken = child;
      throw new NearmissError("invalid_input", `not valid ${language}, near line ${broken.startPosition.row + 1}`);
    }
    const cursor = root.walk();
    try {
      return copy(cursor, source, 0);
    } finally {
      cursor.delete();
    }
  });
}

export function fieldOf(node: Syntax | undefined, field: string): Syntax | undefined {
  return node?.parts.find((part) => part.field === field);
}

export function unwrap(node: Syntax | undefined): Syntax | undefined {
  const wraps = node?.type === "parenthesized_expression" || node?.type === "expression_statement";
  return wraps && node.parts.length === 1 ? unwrap(node.parts[0]) : node;
}

/** The function and arguments of a call, or of a statement that is only a call. */
export function callOf(statement: Syntax | undefined): { callee: string; args: Syntax[] } | undefined {
  const node = unwrap(statement);
  const list = fieldOf(node, "arguments");
  if (node?.type !== "call" && node?.type !== "call_expression") return undefined;
  const listed = list?.type === "argument_list" || list?.type === "arguments";
  return { callee: fieldOf(node, "function")?.text ?? "", args: listed ? list.parts : list ? [list] : [] };
}
