import { isPython } from "../domain/languages/index.js";
import type { Program } from "../domain/program.js";
import { field, type Node, namedChildren, ofType, parseTree } from "../grade/syntax-tree.js";

// A tie variant is a solution that prefers the other of two equally good answers, and is otherwise the same.

/** Text to put in place of a stretch of the code. */
type Edit = [start: number, end: number, text: string];

const FLIPPED: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };
const COMPARISONS = ["comparison_operator", "binary_expression"];
const ASSIGNMENTS = ["assignment", "assignment_expression", "assignment_statement"];
/** Where the items stand among the arguments of a Python call that ranks them by a key. */
const RANKED_ARGUMENT: Record<string, number> = { max: 0, min: 0, sorted: 0, nlargest: 1, nsmallest: 1 };

const around = ({ start, end }: Node, before: string, after: string): Edit[] => [
  [start, start, before],
  [end, end, after],
];
const backwards = (items: Node): Edit[] => around(items, "list(", ")[::-1]");
const wordsOf = (text = ""): string[] => text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];

/** `if x > best: best = x` keeps the first of equals, and with `>=` the last. */
function flippedRecords(root: Node): Edit[] {
  return ofType(root, "if_statement", "elif_clause").flatMap((branch) => {
    const assigned = ofType(field(branch, "consequence"), ...ASSIGNMENTS)
      .filter((one) => one.children.some(({ type }) => type === "="))
      .map((one) => ["left", "right"].map((side) => wordsOf(field(one, side)?.text)));
    const comparisons = ofType(field(branch, "condition"), ...COMPARISONS);
    return comparisons.flatMap(({ children }): Edit[] => {
      const [left, operator, right] = children;
      const flipped = children.length === 3 && FLIPPED[operator?.text ?? ""];
      if (!operator || !flipped) return [];
      const [one, other] = [wordsOf(left?.text), wordsOf(right?.text)];
      const replaces = (old: string[], fresh: string[]): boolean =>
        assigned.some(([to = [], from = []]) => {
          const takesOver = from.some((word) => fresh.includes(word) && !old.includes(word));
          return takesOver && to.some((word) => old.includes(word) && !from.includes(word));
        });
      return replaces(one, other) || replaces(other, one) ? [[operator.start, operator.end, flipped]] : [];
    });
  });
}

/** Python's rankings are stable, so they break ties by the order of their items. */
function reversedRankings(root: Node): Edit[] {
  return ofType(root, "call").flatMap((call): Edit[] => {
    const [callee, list] = [field(call, "function"), field(call, "arguments")];
    const name = (field(callee, "attribute") ?? callee)?.text ?? "";
    const owner = field(callee, "object");
    if (name === "most_common" && owner) return around(owner, "(lambda c: type(c)(dict(reversed(c.items()))))(", ")");
    const parts = namedChildren(list);
    if (!parts.some((part) => field(part, "name")?.text === "key")) return [];
    if (name === "sort" && owner) return around(owner, "(lambda xs: xs.reverse() or xs)(", ")");
    const items = parts.filter(({ type }) => type !== "keyword_argument");
    const at = Object.hasOwn(RANKED_ARGUMENT, name) ? RANKED_ARGUMENT[name] : undefined;
    return at !== undefined && items.length === at + 1 ? backwards(items[at] as Node) : [];
  });
}

/** Whether a Python block only looks for a match: no turn leaves anything for the next, and a match ends the search. */
function onlySearches(block: Node | undefined): boolean {
  const statements = namedChildren(block);
  if (["return_statement", "break_statement"].includes(statements.at(-1)?.type ?? "")) return true;
  if (/^(?:sys\.)?(?:exit|quit)\(/.test(statements.at(-1)?.text ?? "")) return true;
  return statements.every((statement) => {
    if (["if_statement", "for_statement"].includes(statement.type)) {
      const blocks = [statement, ...statement.children.filter((child) => child.field === "alternative")];
      return blocks.every((one) => onlySearches(field(one, "consequence") ?? field(one, "body")));
    }
    const [name, ...rest] = wordsOf(statement.text);
    const scratch = /^\w+\s*=[^=]/.test(statement.text) && !rest.includes(name ?? "");
    return scratch || statement.type === "continue_statement";
  });
}

/** A search that stops at its first match finds the last one when it runs backwards. */
function reversedSearches(root: Node): Edit[] {
  return ofType(root, "for_statement").flatMap((loop) => {
    const [items, body] = [field(loop, "right"), field(loop, "body")];
    const stops = /\breturn\s+(?!True\b|False\b)\S|\bbreak\b|\b(?:exit|quit)\(/.test(body?.text ?? "");
    return items && stops && onlySearches(body) ? backwards(items) : [];
  });
}

function edited(code: string, edits: Edit[]): string {
  return edits
    .toSorted((a, b) => b[0] - a[0])
    .reduce((text, [start, end, fresh]) => text.slice(0, start) + fresh + text.slice(end), code);
}

/** The program with each way of breaking ties turned round. With `searches`, its first match becomes its last too. */
export async function tieVariants({ language, code }: Program, searches: boolean): Promise<Program[]> {
  const ways = isPython(language)
    ? [flippedRecords, reversedRankings, ...(searches ? [reversedSearches] : [])]
    : [flippedRecords];
  const root = await parseTree(language, code);
  return ways
    .map((way) => way(root))
    .flatMap((edits) => (edits.length ? [{ language, code: edited(code, edits) }] : []));
}
