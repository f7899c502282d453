import { field, type Node, namedChildren } from "../../../grade/syntax-tree.js";
import { isLoopMacro } from "../loop-macros.js";
import { type Operator, replacing } from "../operator.js";

/** The test of a branch, without the brackets that all but Python demand. */
function testOf(node: Node): Node | undefined {
  if (node.type === "if_clause") return namedChildren(node)[0];
  if (!/^(?:if_statement|elif_clause|conditional_expression|ternary_expression)$/.test(node.type)) return undefined;
  const test = field(node, "condition") ?? namedChildren(node)[1];
  return /^(?:condition_clause|parenthesized_expression)$/.test(test?.type ?? "") ? namedChildren(test).at(-1) : test;
}

export const specialCase: Operator = {
  name: "special-case",
  subtlety: 4,
  edits(node, { indented }) {
    if (isLoopMacro(node)) return [];
    const [never, always] = indented ? ["False", "True"] : ["false", "true"];
    if (node.type === "if_clause") return replacing(testOf(node), always);
    const leaves = /^[\s{]*(?:return|break|continue)\b/.test(field(node, "consequence")?.text ?? "");
    return replacing(testOf(node), ...(leaves && !field(node, "alternative") ? [never] : [never, always]));
  },
};

export const droppedCondition: Operator = {
  name: "dropped-condition",
  subtlety: 4,
  rewrites: {
    python: { "A and B": ["A", "B"], "A or B": ["A", "B"] },
    javascript: { "A && B": ["A", "B"], "A || B": ["A", "B"], "A ?? B": ["A || B"] },
    cpp: { "A && B": ["A", "B"], "A || B": ["A", "B"], "A and B": ["A", "B"], "A or B": ["A", "B"] },
    java: { "A && B": ["A", "B"], "A || B": ["A", "B"] },
  },
  edits(node) {
    // Either end of a chain such as `0 <= i < n`.
    const links = node.type === "comparison_operator" ? namedChildren(node) : [];
    const [second, lastButOne] = [links[1], links.at(-2)];
    if (links.length < 3 || !second || !lastButOne) return [];
    return replacing(node, node.text.slice(second.start - node.start), node.text.slice(0, lastButOne.end - node.start));
  },
};

export const logic: Operator = {
  name: "logic",
  subtlety: 2,
  swaps: {
    all: { and: ["or"], or: ["and"], "&&": ["||"], "||": ["&&"] },
    python: { any: ["all"], all: ["any"] },
    javascript: { some: ["every"], every: ["some"] },
    cpp: { any_of: ["all_of"], all_of: ["any_of"] },
    java: { anyMatch: ["allMatch"], allMatch: ["anyMatch"] },
  },
  rewrites: { python: { "isinstance(A, int)": ["isinstance(A, (int, float))", "type(A) == int"] } },
};
