import { ancestors, field, type Node, namedChildren } from "../../../grade/syntax-tree.js";
import { isLoopMacro } from "../loop-macros.js";
import { inserting, type Operator, replacing, type Source } from "../operator.js";
import { isFunction, isLoop } from "../tree.js";

const PRINTS =
  /^(?:print|console\.log|System\.out|\w+\.print(?:ln|f)?|(?:sys|process)\.stdout|(?:std::)?(?:cout|printf|puts)|main)\b/;

/** The `if` whose own branch holds the statement. */
function branchOf(statement: Node): Node | undefined {
  const branch = [statement, statement.parent].find((node) => node?.field === "consequence")?.parent;
  return branch && !isLoopMacro(branch) ? branch : undefined;
}

/** Dropping the first assignment to a Python name only raises a NameError. */
function isFirstAssignment(statement: Node, source: Source): boolean {
  const target = statement.children[0]?.type === "assignment" ? field(statement.children[0], "left") : undefined;
  if (!target || /^(?:subscript|attribute)$/.test(target.type)) return false;
  const scope = ancestors(statement).find(isFunction) ?? source.root;
  const before = new Set(source.code.slice(scope.start, statement.start).match(/\w+/g));
  return !(target.text.match(/\w+/g) ?? []).every((name) => before.has(name));
}

export const droppedStatement: Operator = {
  name: "dropped-statement",
  subtlety: 3,
  edits(node, source) {
    if (!/^(?:expression|break|continue|delete)_statement$/.test(node.type) || PRINTS.test(node.text)) return [];
    if (node.text === ";") return [];
    const branch = branchOf(node);
    const isWholeBranch = node.field === "consequence" || namedChildren(node.parent).length === 1;
    // That would be the same as the branch never being taken.
    if (branch?.type === "if_statement" && !field(branch, "alternative") && isWholeBranch) return [];
    return isFirstAssignment(node, source) ? [] : replacing(node, source.indented ? "pass" : "{}");
  },
};

function isInLoop(node: Node): boolean {
  const around = ancestors(node).find((above) => isLoop(above) || isLoopMacro(above) || isFunction(above));
  return around !== undefined && !isFunction(around);
}

export const controlFlow: Operator = {
  name: "control-flow",
  subtlety: 3,
  edits(node, source) {
    const end = source.indented ? "" : ";";
    if (node.type === "break_statement") return isInLoop(node) ? replacing(node, `continue${end}`) : [];
    if (node.type === "continue_statement") return replacing(node, `break${end}`);
    if (node.type === "elif_clause") return replacing(node.children[0], "if");
    if (node.type === "while_statement" && !/\b(?:break|continue)\b/.test(node.text)) {
      return replacing(node, node.text.replace("while", "if"));
    }
    const endsBranch = branchOf(node) && (node.field === "consequence" || namedChildren(node.parent).at(-1) === node);
    if (node.type !== "expression_statement" || !endsBranch || !isInLoop(node)) return [];
    return node.text.endsWith(end) ? [inserting(`break${end}`, "after", node, source)] : [];
  },
};
