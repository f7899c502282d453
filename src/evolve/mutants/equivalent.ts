import { field, namedChildren } from "../../grade/syntax-tree.js";
import type { Source } from "./operator.js";
import type { Edit } from "./tree.js";

const NEVER_NEGATIVE = /^(?:len|abs|Math\.abs)\([^()]*\)$|\.(?:length|(?:size|length)\(\)|count\([^()]*\))$/;
/** A set of a set, a float of a literal, and a clamp on `n - 1`, which is mostly an index. */
const IDLE_WRAPPING = /set\(set\(|float\(\d+\)|^(?:Math\.)?(?:abs\(.* - \d|max\(.* - \d, 0)\)$/;

/** `len(a) <= 0` says the same as `len(a) == 0`, and so does `n % 2 >= 1` as `n % 2 == 1`. */
function isSameComparison({ node, text }: Edit, { dialect }: Source): boolean {
  const comparison = node.named ? node : node.parent;
  const [left, right] = namedChildren(comparison);
  if (!left || !right || !/^(?:comparison_operator|binary_expression)$/.test(comparison?.type ?? "")) return false;
  const before = comparison?.children[1]?.type.slice(0, 2);
  const after = node.named ? text.slice(left.text.length).trim().split(" ")[0] : text;
  const change = [before, after].sort().join(" ");
  const isRemainder = dialect.floorsRemainders && left.children[1]?.type === "%";
  if (isRemainder && field(left, "right")?.text === "2" && right.text === "1" && change === "== >=") return true;
  return (isRemainder || NEVER_NEGATIVE.test(left.text)) && right.text === "0" && /^(?:<= ==|!= >)$/.test(change);
}

/** Whether the edit plainly changes nothing, or only repeats what another operator does. */
export function isEquivalent(edit: Edit, source: Source): boolean {
  const { node, text } = edit;
  if (text === node.text || IDLE_WRAPPING.test(text)) return true;
  const addsZero = text === "0" && /^[+-]$/.test(node.parent?.children[1]?.type ?? "");
  return addsZero || isSameComparison(edit, source);
}
