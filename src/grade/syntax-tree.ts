import { createRequire } from "node:module";
import type { Parser, Node as ParserNode } from "web-tree-sitter";
import { NearmissError } from "../domain/errors.js";
import { PROFILES } from "../domain/languages/index.js";
import type { Language } from "../domain/program.js";

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers = new Map<Language, Promise<Parser>>();

async function createParser(language: Language): Promise<Parser> {
  runtime ??= import("web-tree-sitter").then(async (module) => {
    await module.Parser.init();
    return module;
  });
  const treeSitter = await runtime;
  const grammar = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${PROFILES[language].grammar}.wasm`,
  );
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(grammar));
}

/**
 * Parses code and frees the tree when `use` returns, so `use` must be synchronous and must keep no node.
 * Offsets count UTF-16 units, as `String.slice` does. Broken code still parses: see `root.hasError`.
 */
async function withParserTree<T>(language: Language, code: string, use: (root: ParserNode) => T): Promise<T> {
  const parser = parsers.get(language) ?? createParser(language);
  parsers.set(language, parser);
  const tree = (await parser).parse(code);
  if (!tree) throw new NearmissError("internal", `the ${language} parser gave no tree`);
  try {
    return use(tree.rootNode);
  } finally {
    tree.delete();
  }
}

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
  return withParserTree(language, parsed, (root) => {
    // A cursor, since asking a node for each child's field takes time in the square of their number.
    const cursor = root.walk();
    function copy(parent: Node | undefined, depth: number): Node {
      const { nodeType: type, startIndex: start, endIndex: end, nodeIsNamed: named } = cursor;
      const broken = (parent?.broken ?? true) && cursor.currentNode.hasError;
      const field = cursor.currentFieldName ?? undefined;
      const node: Node = { type, text: code.slice(start, end), start, end, named, broken, field, parent, children: [] };
      if (TEXT_TYPES.has(type) || depth >= MAX_DEPTH || !cursor.gotoFirstChild()) return node;
      do {
        const child = cursor.nodeType;
        if (!child.endsWith("comment") && child !== "line_continuation") node.children.push(copy(node, depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      return node;
    }
    try {
      return copy(undefined, 0);
    } finally {
      cursor.delete();
    }
  });
}

export function isText(node: Node): boolean {
  return TEXT_TYPES.has(node.type);
}

export function parses(language: Language, code: string): Promise<boolean> {
  return withParserTree(language, code, (root) => !root.hasError);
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

export function ofType(root: Node | undefined, ...types: string[]): Node[] {
  return root ? descendants(root).filter((node) => types.includes(node.type)) : [];
}

/** From the parent upwards. */
export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let above = node.parent; above; above = above.parent) found.push(above);
  return found;
}
