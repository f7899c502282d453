import type { Language } from "../../../domain/program.js";
import { field, isText, namedChildren } from "../../../grade/syntax-tree.js";
import { inserting, type Operator } from "../operator.js";
import { parametersOf } from "../read-source.js";

// Many wrong solutions differ from a right one by no small edit: they are right for inputs that are sorted, distinct,
// positive or short. These mutants force an argument into such a shape, so that the suite keeps a test outside it.

const SHAPES: Partial<Record<Language, [kind: RegExp, statements: string[]][]>> = {
  python: [
    [/^(?:int|float)$/, ["@ = abs(@)", "@ = @ or 1", "@ = max(@, 2)", "@ = min(@, 100)"]],
    [/^float$/, ["@ = round(@, 1)"]],
    [/^text$/, ["@ = @.lower()", "@ = @.strip()", "@ = ' '.join(@.split())", "@ = ''.join(filter(str.isalnum, @))"]],
    [/^(?:int|float|text)\[\]$/, ["@ = sorted(@)", "@ = list(dict.fromkeys(@))"]],
    [
      /^(?:int|float)\[\]$/,
      ["@ = [abs(v) for v in @]", "@ = [v for v in @ if v]", "@ = [v for v in @ if abs(v) < 100]"],
    ],
    [/^float\[\]$/, ["@ = [int(v) for v in @]"]],
    [/^text\[\]$/, ["@ = [v.lower() for v in @]", "@ = [v for v in @ if v]"]],
    [/^text$|\[\]$/, ["@ = @[:10]", "@ = @[:-1] or @", "@ = @[1:] or @", "assert len(@) != 0", "assert len(@) != 1"]],
  ],
  javascript: [
    [/^(?:int|float)$/, ["@ = Math.abs(@);", "@ = @ || 1;", "@ = Math.max(@, 2);", "@ = Math.min(@, 100);"]],
    [/^text$/, ["@ = @.toLowerCase();", "@ = @.trim();", "@ = @.replace(/ +/g, ' ');", "@ = @.replace(/\\W/g, '');"]],
    [/^(?:int|float|text)\[\]$/, ["@ = [...new Set(@)];"]],
    [/^(?:int|float)\[\]$/, ["@ = [...@].sort((a, b) => a - b);", "@ = @.map(Math.abs);", "@ = @.filter(Boolean);"]],
    [/^text$|\[\]$/, ["@ = @.slice(0, 10);", "if (@.length === 0) return;", "if (@.length === 1) return;"]],
  ],
};

export const assumption: Operator = {
  name: "assumption",
  subtlety: 4,
  edits(node, source) {
    const body = node === source.entry ? field(node, "body") : undefined;
    if (!body?.type.endsWith("block")) return [];
    const first = namedChildren(body).find((statement) => !statement.children.slice(0, 1).some(isText));
    if (!first) return [];
    return parametersOf(node).flatMap((name) =>
      (SHAPES[source.language] ?? [])
        .filter(([kind]) => kind.test(source.kindOf(name)))
        .flatMap(([, statements]) => statements)
        .map((statement) => inserting(statement.replaceAll("@", name.text), "before", first, source)),
    );
  },
};
