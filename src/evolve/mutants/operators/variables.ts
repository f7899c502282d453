import { ancestors, descendants, field, type Node, namedChildren } from "../../../grade/syntax-tree.js";
import { type Operator, replacing } from "../operator.js";
import { parametersOf } from "../read-source.js";
import { isFunction, isLoop } from "../tree.js";

const USES =
  /^(?:binary_\w+|comparison_operator|argument_list|arguments|subscript\w*|array_access|slice|return_statement|unary_\w+)$/;

/** The plain names that a statement declares or unpacks together. */
function declaredBy(statement: Node | undefined): string[] {
  const assignment = statement?.type === "expression_statement" ? statement.children[0] : undefined;
  const unpacked = assignment?.type === "assignment" ? field(assignment, "left") : undefined;
  if (unpacked && !/pattern/.test(unpacked.type)) return [];
  const parts = unpacked ?? (statement?.type.endsWith("declaration") ? statement : undefined);
  return namedChildren(parts)
    .map((part) => field(part, "declarator") ?? field(part, "name") ?? part)
    .filter((name) => name.field !== "declarator" || name.parent?.type !== "array_declarator")
    .flatMap((name) => (name.type === "array_pattern" ? namedChildren(name) : [name]))
    .filter((name) => name.type === "identifier")
    .map((name) => name.text);
}

function countersOf(loop: Node): string[] {
  const target = field(loop, "left");
  if (!target) return declaredBy(field(loop, "initializer") ?? field(loop, "init"));
  return descendants(target).flatMap((name) => (name.type === "identifier" ? [name.text] : []));
}

/** Names that are easy to mix up here: parameters, names declared together, and the counters of nested loops. */
function lookAlikes(node: Node): string[][] {
  const around = ancestors(node);
  const loops = around.filter((above) => isLoop(above) && node.start >= (field(above, "body")?.start ?? 0));
  return [
    loops.flatMap(countersOf),
    ...around.filter(isFunction).map((definition) => parametersOf(definition).map((name) => name.text)),
    ...around.flatMap((block) => block.children.filter((child) => child.end <= node.start).map(declaredBy)),
  ];
}

export const wrongVariable: Operator = {
  name: "wrong-variable",
  subtlety: 2,
  retypes: true,
  edits(node, { kindOf, typed }) {
    if (node.type !== "identifier" || !USES.test(node.parent?.type ?? "")) return [];
    const kind = kindOf(node);
    if (typed && !/^(?:int|float|text)$/.test(kind)) return [];
    const group = lookAlikes(node).find((names) => names.includes(node.text)) ?? [];
    const others = group.filter((name) => name !== "_" && kindOf({ ...node, text: name }) === kind);
    const at = others.indexOf(node.text);
    return replacing(node, ...others.slice(Math.max(at - 1, 0), at + 2));
  },
};
