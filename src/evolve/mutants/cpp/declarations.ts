import type { Mutant } from "../make-mutants.js";
import type { Source } from "../operator.js";
import { applyEdits, descendants, field } from "../tree.js";

const WIDE = /\b(?:long\s+long(?:\s+int)?|(?:std::)?int64_t|__int128(?:_t)?)\b/g;

function narrowIntegers({ code }: Source): string {
  return code
    .replace(WIDE, "int")
    .replace(/%(?:ll|I64)([du])/g, "%$1")
    .replace(/\b(\d+)ll\b/gi, "$1");
}

function shortArrays({ code, root }: Source): string {
  const sizes = descendants(root).flatMap((node) => (node.type === "array_declarator" && field(node, "size")) || []);
  // A small fixed size is part of the method, not a guess at the input's limit.
  const limits = sizes.filter((size) => !/^\d\d?$/.test(size.text) && !/^[a-z]\b/.test(size.text));
  return applyEdits(
    code,
    limits.map((node) => ({ node, text: `(${node.text}) / 2` })),
  );
}

/** Slips in declarations cannot be switched at run time, so each kind is made everywhere at once, for one compile. */
export function declarationMutants(source: Source): Mutant[] {
  return [
    { operator: "narrow-integers", code: narrowIntegers(source) },
    { operator: "array-bound", code: shortArrays(source) },
  ].filter((mutant) => mutant.code !== source.code);
}
