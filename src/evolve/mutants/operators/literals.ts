import { ancestors, isText, type Node, namedChildren } from "../../../grade/syntax-tree.js";
import { type Operator, replacing } from "../operator.js";
import { isNumber } from "../tree.js";

const INFINITY =
  /^-?(?:float\(.-?inf.\)|math\.inf|inf|INF|Infinity|INT_M..|LLONG_M..|(?:Integer|Long)\.M.._VALUE|Number\.M.._SAFE_INTEGER)$/;
const HUGE = /^-?(?:\d{9,}L{0,2}|\de(?:9|\d\d)|10 ?\*\* ?(?:9|\d\d)|1L{0,2} ?<< ?[3-6]\d)$/i;

function isInitialValue(node: Node): boolean {
  const parent = node.parent?.type ?? "";
  if (/^(?:variable|init)_declarator$/.test(parent)) return node.field === "value";
  if (parent === "expression_list") return node.parent !== undefined && isInitialValue(node.parent);
  if (parent === "list") return node.parent?.parent?.type === "binary_operator";
  return (
    /^assignment(?:_expression)?$/.test(parent) && node.field === "right" && node.parent?.children[1]?.type === "="
  );
}

/** The integers next to a literal, with its suffix. A large one is also cut by a digit, as a limit set too low. */
function neighbours(node: Node): string[] {
  const [, digits, suffix = ""] = /^(0|[1-9]\d{0,17})([a-zA-Z]{0,3})$/.exec(node.text) ?? [];
  if (!digits) return [];
  const value = BigInt(digits);
  const near = value >= 100n ? [value - 1n, value + 1n, value / 10n] : [value + 1n, value - 1n];
  return near.map((other) =>
    other < 0n && node.parent?.type.startsWith("unary") ? `1${suffix}` : `${other}${suffix}`,
  );
}

export const constant: Operator = {
  name: "constant",
  subtlety: 3,
  edits(node) {
    if (!isNumber(node) || isInitialValue(node)) return [];
    if (/^\d(?:\.\d+)?e-\d+$/i.test(node.text)) return replacing(node, "0.0", "1e-2");
    // Moving a fixed index or a step breaks nearly every test.
    const isIndex = /^(?:subscript\w*|array_access|slice|augmented_assignment\w*)$/.test(node.parent?.type ?? "");
    const isDivisor = node.field === "right" && /^(?:\/\/?|%)$/.test(node.parent?.children[1]?.type ?? "");
    return isIndex ? [] : replacing(node, ...neighbours(node).filter((other) => !isDivisor || other !== "0"));
  },
};

export const initialValue: Operator = {
  name: "initial-value",
  subtlety: 3,
  edits(node, { typed }) {
    if (!isInitialValue(node)) return [];
    if (INFINITY.test(node.text) || HUGE.test(node.text)) {
      return replacing(node, ...(node.text.includes("-") ? ["0", "-1"] : ["100", "100000", "1000000000"]));
    }
    if (/^-1$/.test(node.text) || (!typed && /^\w+\[0\]$/.test(node.text))) return replacing(node, "0");
    return isNumber(node) ? replacing(node, ...neighbours(node)) : [];
  },
};

const MAX_DROPS = 12;

/** Evenly spaced, with both ends. */
function some<Item>(items: Item[]): Item[] {
  const stride = Math.ceil(items.length / MAX_DROPS);
  return items.filter((_, at) => at % stride === 0 || at === items.length - 1);
}

function isCharacterSet(node: Node): boolean {
  const [parent, above] = ancestors(node);
  if (parent?.type === "comparison_operator") return /^(?:not )?in$/.test(parent.children.at(-2)?.type ?? "");
  if (parent?.type === "member_expression") return /\.(?:includes|indexOf)$/.test(parent.text);
  return isInitialValue(node) || /^set\(|strip\([^()]*\)$/.test(above?.text ?? "");
}

export const droppedElement: Operator = {
  name: "dropped-element",
  subtlety: 4,
  edits(node) {
    if (isText(node) && isCharacterSet(node) && /^(["'])[^\\"']{2,}\1$/.test(node.text)) {
      const characters = [...node.text];
      const places = some([...characters.keys()].slice(1, -1));
      return replacing(node, ...places.map((at) => characters.toSpliced(at, 1).join("")));
    }
    const isMembership =
      node.type === "tuple" && /^(?:comparison_operator|for_\w+|argument_list)$/.test(node.parent?.type ?? "");
    const isCppList = node.type === "initializer_list" && /^m(?:in|ax)\(/.test(node.parent?.parent?.text ?? "");
    if (!isMembership && !isCppList && !/^(?:list|set|dictionary|array)$/.test(node.type)) return [];
    const items = namedChildren(node);
    if (items.length < 2) return [];
    return some(items).flatMap((dropped) => {
      const kept = items.filter((item) => item !== dropped).map((item) => item.text);
      const comma = node.type === "tuple" && kept.length === 1 ? "," : "";
      return replacing(node, `${node.text[0]}${kept.join(", ")}${comma}${node.text.at(-1)}`);
    });
  },
};
