import type { Node } from "../../grade/syntax-tree.js";
import type { Dialect } from "./dialects.js";

const ATOM = 100;
const LOOSEST =
  /^(?:(?:conditional|ternary|assignment|augmented_assignment|named|comma)_expression|lambda\w*|arrow_function)$/;
const POSTFIX_FIELDS = new Set(["object", "function", "value", "argument", "array"]);
const POSTFIX =
  /^(?:attribute|call|subscript|method_invocation|(?:field|array)_access|(?:member|field|call|subscript)_expression)$/;

function operatorOf(node: Node): string | undefined {
  if (node.type === "comparison_operator") return "compare";
  if (node.type === "not_operator") return "not";
  if (/^(?:unary_operator|(?:unary|cast|pointer|update)_expression)$/.test(node.type)) return "unary";
  return /^(?:binary|boolean)_/.test(node.type) ? node.children[1]?.type : undefined;
}

/** How tightly an expression holds together. */
export function precedence(node: Node, dialect: Dialect): number {
  if (LOOSEST.test(node.type) || node.type === "expression_list") return 0;
  const operator = operatorOf(node);
  return operator ? 1 + dialect.levels.findIndex((level) => level.split(",").includes(operator)) : ATOM;
}

/** The least precedence that an expression needs to stand in this node's place without brackets. */
export function neededAt(node: Node, dialect: Dialect): number {
  const { parent } = node;
  if (!parent) return 0;
  if (POSTFIX.test(parent.type)) return POSTFIX_FIELDS.has(node.field ?? "") ? ATOM : 0;
  if (parent.type === "for_in_clause" || /^(?:conditional|ternary)_/.test(parent.type)) return 1;
  const operator = operatorOf(parent);
  if (!operator) return 0;
  const groupsLeft = parent.children[0] === node && operator !== "**" && operator !== "compare";
  return precedence(parent, dialect) + (groupsLeft ? 0 : 1);
}

export function bracketed(text: string, has: number, needs: number): string {
  return has < needs ? `(${text})` : text;
}
