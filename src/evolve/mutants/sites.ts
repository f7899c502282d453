import { descendants, field, isText, type Node, namedChildren } from "../../grade/syntax-tree.js";
import { isLoopMacro } from "./loop-macros.js";
import type { Source } from "./operator.js";
import { nameOf } from "./read-source.js";
import { isFunction, isLoop } from "./tree.js";

const INERT_TYPE =
  /^(?:ERROR|type|decorator|preproc_\w+|\w*import\w*|(?:assert|raise|throw|global|nonlocal)_statement|template_argument_list|static_assert_declaration|array_declarator|dimensions_expr|package_declaration|modifiers|switch_label|catch_clause)$/;
const SET_UP =
  /^(?:sys\.set|threading\.|require\(|module\.exports|console\.(?:assert|error)|System\.err|new Thread\(null, (?:new \w+\(\)|\w+::)|[\w.]+\.(?:close|flush)\(\)|assert\(|(?:std::)?(?:ios\w*::|cerr\b|c(?:in|out)\.tie))/;
const MAIN_GUARD = /^\(?(?:__name__\s*==|require\.main\s*==)/;

/** Functions that the entry point never reaches, such as a prompt's helper that only the tests use. */
function unreachable({ root, entry }: Source): Set<Node> {
  const left = new Set(descendants(root).filter((node) => isFunction(node) && node.parent === root && node !== entry));
  const reached = entry ? [root] : [];
  for (const from of reached) {
    const words = new Set(descendants(from, (node) => !left.has(node)).map((node) => node.text));
    for (const definition of left) {
      if (words.has(nameOf(definition) ?? "") && left.delete(definition)) reached.push(definition);
    }
  }
  return entry ? left : new Set();
}

/** The nodes worth mutating: those that take part in working out the answer. */
export function mutationSites(source: Source): Node[] {
  const { root, isReading } = source;
  const isFunctionProblem = source.entry !== undefined || !descendants(root).some(isReading);
  const unused = unreachable(source);

  function isExample(node: Node): boolean {
    if (!isFunctionProblem || node.parent !== root) return false;
    return MAIN_GUARD.test(field(node, "condition")?.text ?? "") || /^(?:print|console\.log)\(/.test(node.text);
  }

  /** A loop's header is part of the parsing where the loop begins by reading. */
  function countsInput(node: Node): boolean {
    const loop = node.parent && (isLoop(node.parent) || isLoopMacro(node.parent)) ? node.parent : undefined;
    const body = field(loop, "body") ?? field(loop, "consequence");
    return body !== undefined && node !== body && [body, ...namedChildren(body).slice(0, 1)].some(isReading);
  }

  function isInert(node: Node): boolean {
    if (INERT_TYPE.test(node.type) || unused.has(node) || isReading(node) || countsInput(node)) return true;
    if (node.field === "condition" && MAIN_GUARD.test(node.text)) return true;
    const isDocstring = node.type === "expression_statement" && node.children.slice(0, 1).some(isText);
    return isDocstring || isExample(node) || (/_statement$|^call/.test(node.type) && SET_UP.test(node.text));
  }

  return descendants(root, (node) => node === root || !isInert(node));
}
