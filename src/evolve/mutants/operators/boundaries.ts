import { field } from "../../../grade/syntax-tree.js";
import { loopMacroBounds } from "../loop-macros.js";
import { type Operator, replacing } from "../operator.js";
import { isLoop } from "../tree.js";

export const boundary: Operator = {
  name: "boundary",
  subtlety: 4,
  swaps: {
    all: { "<": ["<="], "<=": ["<"], ">": [">="], ">=": [">"] },
    python: { bisect_left: ["bisect_right"], bisect_right: ["bisect_left"], bisect: ["bisect_left"] },
    cpp: { lower_bound: ["upper_bound"], upper_bound: ["lower_bound"] },
    java: {
      higher: ["ceiling"],
      lower: ["floor"],
      ceiling: ["higher"],
      ceilingKey: ["higherKey"],
      floorKey: ["lowerKey"],
    },
  },
};

export const comparison: Operator = {
  name: "comparison",
  subtlety: 3,
  swaps: { all: { "<=": ["=="], ">=": ["=="], "<": ["!="], ">": ["!="] }, javascript: { "===": ["=="] } },
  rewrites: {
    all: { "N == M": ["N <= M", "N >= M"], "N != M": ["N < M", "N > M"] },
    python: { "A is None": ["not A"], "A is not None": ["bool(A)"], "type(A) == B": ["isinstance(A, B)"] },
    javascript: { "N === M": ["N <= M", "N >= M"], "N !== M": ["N < M", "N > M"], "A === undefined": ["!A"] },
    java: { "A.equals(B)": ["A == B"] },
  },
};

export const loopBound: Operator = {
  name: "loop-bound",
  subtlety: 4,
  rewrites: {
    python: {
      "range(A)": ["range(A - 1)", "range(A + 1)", "range(1, A)"],
      "range(A, B)": ["range(A + 1, B)", "range(A - 1, B)", "range(A, B - 1)", "range(A, B + 1)"],
      "range(A, B, C)": ["range(A + C, B, C)", "range(A, B - C, C)", "range(A, B + C, C)"],
    },
  },
  edits(node, source) {
    const shifted = (text: string): string[] => [`${text} - 1`, `${text} + 1`];
    if (node.type === "condition_clause" && node.parent) {
      return loopMacroBounds(node.parent).flatMap((bound) => replacing(bound, ...shifted(bound.text)));
    }
    const end = isLoop(node) && node.type === "for_statement" ? field(field(node, "condition"), "right") : undefined;
    if (end && source.kindOf(end) === "int") return replacing(end, `${end.text} - 1`);
    const walked = node.field === "right" && node.parent?.type.startsWith("for_") && node.type === "identifier";
    if (!walked || !/^text$|\[\]$|^\?$/.test(source.kindOf(node))) return [];
    const cuts = source.indented ? ["[1:]", "[:-1]"] : [".slice(1)", ".slice(0, -1)"];
    return replacing(node, ...cuts.map((cut) => node.text + cut));
  },
};

export const offByOne: Operator = {
  name: "off-by-one",
  subtlety: 2,
  rewrites: {
    all: { "N + 1": ["N"], "N - 1": ["N"], "1 + N": ["N"] },
    python: { "len(A)": ["len(A) - 1"], "A[-1]": ["A[0]"], "A[0]": ["A[-1]"] },
    javascript: { "A.length": ["A.length - 1"] },
    cpp: { "L.back()": ["L.front()"], "L.front()": ["L.back()"] },
    java: { "L.length": ["L.length - 1"], "A.length()": ["A.length() - 1"], "A.size()": ["A.size() - 1"] },
  },
};
