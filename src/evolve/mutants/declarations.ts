import type { Language } from "../../domain/program.js";
import { descendants, field, type Node, namedChildren } from "../../grade/syntax-tree.js";
import type { Mutant } from "./mutant.js";
import type { Source } from "./operator.js";
import { applyEdits } from "./tree.js";

/** What makes every wide integer a narrow one. */
const NARROWINGS: Partial<Record<Language, [wide: RegExp, narrow: string][]>> = {
  cpp: [
    [/\b(?:long\s+long(?:\s+int)?|(?:std::)?int64_t|__int128(?:_t)?)\b/g, "int"],
    [/%(?:ll|I64)([du])/g, "%$1"],
    [/\b(\d+)ll\b/gi, "$1"],
  ],
  java: [
    // A reader often has a method for each width, so its methods keep their names and their results are cast.
    [/(?<!\bint |\blong )\b((?:\w+\.)?(?:next|read)Long\(\))/g, "(int) $1"],
    [/\blong\b/g, "int"],
    [/\bLong\b/g, "Integer"],
    [/\bparseLong\b/g, "parseInt"],
    [/\b(\d{10,})L\b/gi, "Integer.MAX_VALUE"],
    [/\b(\d+)L\b/gi, "$1"],
  ],
};

function narrowIntegers({ code, language }: Source): string {
  return (NARROWINGS[language] ?? []).reduce((made, [wide, narrow]) => made.replace(wide, narrow), code);
}

function sizeOf(node: Node): Node | undefined {
  if (node.type === "dimensions_expr") return namedChildren(node)[0];
  return node.type === "array_declarator" ? field(node, "size") : undefined;
}

function shortArrays({ code, root }: Source): string {
  const sizes = descendants(root).flatMap((node) => sizeOf(node) ?? []);
  // A small fixed size is part of the method, not a guess at the input's limit.
  const limits = sizes.filter((size) => !/^\d\d?$/.test(size.text) && !/^[a-z]\b|\.|\[/.test(size.text));
  return applyEdits(
    code,
    limits.map((node) => ({ node, text: `(${node.text}) / 2` })),
  );
}

/** A slip in one declaration seldom compiles or matters, so each kind is made everywhere at once. */
export function declarationMutants(source: Source): Mutant[] {
  return [
    { operator: "narrow-integers", code: narrowIntegers(source) },
    { operator: "array-bound", code: shortArrays(source) },
  ].filter((mutant) => mutant.code !== source.code);
}
