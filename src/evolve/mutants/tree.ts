import { field, type Node } from "../../grade/syntax-tree.js";

/** Text to put in place of a node. */
export interface Edit {
  node: Node;
  text: string;
}

export function isNumber(node: Node): boolean {
  return (
    ["integer", "float", "number", "number_literal"].includes(node.type) ||
    /_(?:integer|point)_literal$/.test(node.type)
  );
}

export function isCall(node: Node): boolean {
  return /^(?:call|call_expression|method_invocation)$/.test(node.type);
}

export function isLoop(node: Node): boolean {
  return /^(?:(?:for|for_in|enhanced_for|while|do)_statement|for_range_loop)$/.test(node.type);
}

export function isFunction(node: Node): boolean {
  return /^(?:function_(?:definition|declaration|expression)|arrow_function|method_definition|(?:method|constructor)_declaration|lambda\w*)$/.test(
    node.type,
  );
}

/** The last name in what a call calls: `sqrt` in `math.sqrt(x)`. */
export function calleeOf(call: Node): Node | undefined {
  let callee = isCall(call) ? (field(call, "function") ?? field(call, "name")) : undefined;
  while (callee?.children.length) {
    callee = callee.children.find((child) => /^(?:attribute|property|field|name)$/.test(child.field ?? ""));
  }
  return callee;
}

/** The text with each edit made. `offset` is where the text starts in the program. Edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[], offset = 0): string {
  return edits
    .toSorted((a, b) => b.node.start - a.node.start)
    .reduce(
      (made, edit) => made.slice(0, edit.node.start - offset) + edit.text + made.slice(edit.node.end - offset),
      text,
    );
}
