import type { Language } from "../domain/program.js";
import { withSyntaxTree } from "./syntax.js";

/** A syntax node as plain data, which outlives the parser's tree and is cheap to walk many times. */
export interface Node {
  type: string;
  text: string;
  start: number;
  end: number;
  /** False for punctuation, operators and keywords. */
  named: boolean;
  /** It holds a syntax error. */
  broken: boolean;
  /** Its role in its parent, such as `condition`. */
  field: string | undefined;
  parent: Node | undefined;
  children: Node[];
}

const TEXT_TYPES = new Set(["string", "string_literal", "char_literal", "character_literal"]);
/** Anything deeper is taken as a leaf, so that no walk can overflow the stack. */
const MAX_DEPTH = 200;

/** `parsed` is what the parser sees: the code, or a stand-in of the same length that parses better. */
export function parseTree(language: Language, code: string, parsed: string = code): Promise<Node> {
  return withSyntaxTree(language, parsed, (root) => {
    function copy(from: typeof root, parent: Node | undefined, field: string | undefined, depth: number): Node {
      const { type, startIndex: start, endIndex: end, isNamed: named, hasError: broken } = from;
      const node: Node = { type, text: code.slice(start, end), start, end, named, broken, field, parent, children: [] };
      if (TEXT_TYPES.has(type) || depth >= MAX_DEPTH) return node;
      for (const [at, child] of from.children.entries()) {
        if (!child || child.type.endsWith("comment") || child.type === "line_continuation") continue;
        node.children.push(copy(child, node, from.fieldNameForChild(at) ?? undefined, depth + 1));
      }
      return node;
    }
    return copy(root, undefined, undefined, 0);
  });
}

export function isText(node: Node): boolean {
  return TEXT_TYPES.has(node.type);
}

export function parses(language: Language, code: string): Promise<boolean> {
  return withSyntaxTree(language, code, (root) => !root.hasError);
}

export function field(node: Node | undefined, name: string): Node | undefined {
  return node?.children.find((child) => child.field === name);
}

export function namedChildren(node: Node | undefined): Node[] {
  return node?.children.filter((child) => child.named) ?? [];
}

/** The node and all below it, in the order of the text, less the subtrees that `enter` refuses. */
export function descendants(root: Node, enter: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  function visit(node: Node): void {
    if (!enter(node)) return;
    found.push(node);
    node.children.forEach(visit);
  }
  visit(root);
  return found;
}

/** From the parent upwards. */
export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let above = node.parent; above; above = above.parent) found.push(above);
  return found;
}
