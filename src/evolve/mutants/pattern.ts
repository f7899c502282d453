import { descendants, isText, type Node, parseTree } from "../../grade/syntax-tree.js";
import type { Dialect } from "./dialects.js";
import type { Kind } from "./kinds.js";
import type { Source } from "./operator.js";
import { bracketed, neededAt, precedence } from "./precedence.js";
import { applyEdits, isNumber } from "./tree.js";

// A pattern is an expression in the program's own language, in which a lone capital is a hole:
// A, B and C take anything, N and M a number, I and J an integer, K a literal number, S a string and L a list.

const HOLES: Record<string, RegExp | undefined> = {
  N: /^(?:int|float)$/,
  M: /^(?:int|float)$/,
  I: /^int$/,
  J: /^int$/,
  S: /^text$/,
  L: /\[\]$/,
};

export type Bindings = Map<string, Node>;

export async function parsePattern({ language, dialect }: Source, pattern: string): Promise<Node> {
  const [before, after] = dialect.frame;
  const root = await parseTree(language, before + pattern + after);
  const found = descendants(root).findLast(
    (node) => node.named && node.start === before.length && node.text === pattern,
  );
  if (!found || root.broken) throw new Error(`the ${language} pattern ${pattern} does not parse`);
  return { ...found, parent: undefined };
}

function isHole(node: Node): boolean {
  return /^[A-Z]$/.test(node.text);
}

/** A mutant that cannot compile is a wasted build, so in a typed language a kind must be known, not just possible. */
function mayBe(kind: Kind, wanted: RegExp, { typed }: Source): boolean {
  return kind === "?" ? !typed : wanted.test(kind);
}

function fits(hole: string, node: Node, source: Source): boolean {
  if (!node.named || /^(?:keyword_argument|list_splat|spread_element|initializer_list|slice)$/.test(node.type))
    return false;
  if (hole === "K") return isNumber(node);
  const wanted = HOLES[hole];
  return !wanted || mayBe(source.kindOf(node), wanted, source);
}

export function match(pattern: Node, subject: Node, source: Source): Bindings | undefined {
  const bindings: Bindings = new Map();

  function same(wanted: Node, node: Node): boolean {
    if (isHole(wanted)) {
      const bound = bindings.get(wanted.text);
      bindings.set(wanted.text, node);
      return bound ? bound.text === node.text : fits(wanted.text, node, source);
    }
    // In Python's `sum(x for x in a)` the generator stands where the argument list would.
    if (wanted.type === "argument_list" && node.type === "generator_expression") {
      return wanted.children.length === 3 && same(wanted.children[1] as Node, node);
    }
    if (wanted.type !== node.type || wanted.children.length !== node.children.length) return false;
    if (isText(wanted)) return wanted.text.replaceAll("'", '"') === node.text.replaceAll("'", '"');
    if (!wanted.children.length) return wanted.text === node.text;
    return wanted.children.every((child, at) => same(child, node.children[at] as Node));
  }

  return same(pattern, subject) ? bindings : undefined;
}

/** The template with its holes filled, with the brackets that it needs to stand in place of `target`. */
export function fill(template: Node, bindings: Bindings, target: Node, dialect: Dialect): string {
  const edits = descendants(template).flatMap((node) => {
    const bound = node.children.length ? undefined : bindings.get(node.text);
    return bound ? [{ node, text: bracketed(bound.text, precedence(bound, dialect), neededAt(node, dialect)) }] : [];
  });
  const top = bindings.get(template.text) ?? template;
  return bracketed(
    applyEdits(template.text, edits, template.start),
    precedence(top, dialect),
    neededAt(target, dialect),
  );
}
