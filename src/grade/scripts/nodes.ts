import { isPython } from "../../domain/languages/index.js";
import type { Language } from "../../domain/program.js";
import { field, type Node, namedChildren, parseTree } from "../syntax-tree.js";

const STRING_COMMENT_OR_BRACKET =
  /"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'|#.*|\\?\n|[()[\]{}]/g;

/** The same text with spaces for the line breaks inside brackets, some of which tree-sitter takes for a dedent. */
function withJoinedLines(source: string): string {
  let depth = 0;
  return source.replace(STRING_COMMENT_OR_BRACKET, (token) => {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    else if (depth > 0 && !/^["']/.test(token)) return " ".repeat(token.length);
    return token;
  });
}

/** The tree of a script, or undefined where tree-sitter cannot read it. The script may still be valid. */
export async function parseScript(language: Language, source: string): Promise<Node | undefined> {
  let root = await parseTree(language, source);
  if (root.broken && isPython(language)) root = await parseTree(language, source, withJoinedLines(source));
  return root.broken ? undefined : root;
}

export function unwrap(node: Node | undefined): Node | undefined {
  if (node?.type !== "parenthesized_expression" && node?.type !== "expression_statement") return node;
  const [only, ...others] = namedChildren(node);
  return only && others.length === 0 && node.children.at(-1)?.type !== "," ? unwrap(only) : node;
}

/** The function and arguments of a call, or of a statement that is only a call. */
export function callOf(statement: Node | undefined): { callee: string; args: Node[] } | undefined {
  const node = unwrap(statement);
  if (node?.type !== "call" && node?.type !== "call_expression") return undefined;
  const list = field(node, "arguments");
  const listed = list?.type === "argument_list" || list?.type === "arguments";
  return { callee: field(node, "function")?.text ?? "", args: listed ? namedChildren(list) : list ? [list] : [] };
}

/** The function or class that a statement defines, without its decorators or its `const`. */
export function definitionOf(statement: Node): Node | undefined {
  const [declarator, second] = statement.type.endsWith("_declaration") ? namedChildren(statement) : [];
  const value = declarator?.type === "variable_declarator" && !second ? field(declarator, "value") : undefined;
  const node = field(statement, "definition") ?? value ?? statement;
  return /^(?:function|class)_(?:definition|declaration)$|^(?:arrow_function|function_expression)$/.test(node.type)
    ? node
    : undefined;
}

export function nameOf(statement: Node): string {
  const definition = definitionOf(statement);
  const named = definition?.parent?.type === "variable_declarator" ? definition.parent : definition;
  return field(named, "name")?.text ?? "";
}

export function bodyOf(statement: Node): Node[] {
  const body = field(definitionOf(statement), "body");
  return body?.type === "block" || body?.type === "statement_block" ? namedChildren(body) : [];
}

export function decoratorsOf(statement: Node): Node[] {
  return statement.children.filter((child) => child.type === "decorator");
}

/** The text of each parameter of a function that has no default. */
export function parametersOf(statement: Node): string[] {
  const definition = definitionOf(statement);
  const lone = field(definition, "parameter");
  return (lone ? [lone] : namedChildren(field(definition, "parameters")))
    .filter(({ type }) => !/default|splat|assignment|rest|separator/.test(type))
    .map(({ text }) => text.split(":")[0] as string);
}
