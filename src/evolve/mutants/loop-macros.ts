import { field, type Node } from "../../grade/syntax-tree.js";

const LOOP_MACRO = /^[ \t]*#[ \t]*define[ \t]+(\w{2,})\([^)]*\)[ \t]*for\b/gm;

/** The grammar cannot parse `rep(i, n) stmt`, but it can parse `if (i, n) stmt`, which has the same length. */
export function maskLoopMacros(code: string): string {
  const names = [...code.matchAll(LOOP_MACRO)].map((found) => found[1]);
  if (!names.length) return code;
  return code.replace(new RegExp(`\\b(?:${names.join("|")})(?=\\s*\\()`, "g"), (name) => "if".padEnd(name.length));
}

export function isLoopMacro(node: Node): boolean {
  return node.type === "if_statement" && !/^if\b/.test(node.text);
}

/** The last argument of a loop macro, where it looks like a count. */
export function loopMacroBounds(node: Node): Node[] {
  let last = isLoopMacro(node) ? field(field(node, "condition"), "value") : undefined;
  if (last?.type !== "comma_expression" || /each|all|auto/i.test(node.text.split("(")[0] ?? "")) return [];
  while (last?.type === "comma_expression") last = field(last, "right");
  return last ? [last] : [];
}
