import { createRequire } from "node:module";
import type { Node, Parser } from "web-tree-sitter";
import { NearmissError } from "../domain/errors.js";
import { PROFILES } from "../domain/languages/index.js";
import type { Language } from "../domain/program.js";

export type { Node };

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
export async function withSyntaxTree<T>(language: Language, code: string, use: (root: Node) => T): Promise<T> {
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

/** A node's named children, less comments. */
export function partsOf(node: Node): Node[] {
  return node.namedChildren.filter((child) => !child.isExtra);
}
