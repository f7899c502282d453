import { isText, type Node } from "../../../grade/syntax-tree.js";
import { type Operator, replacing } from "../operator.js";

export const text: Operator = {
  name: "text",
  subtlety: 4,
  swaps: {
    python: {
      strip: ["lstrip", "rstrip"],
      lstrip: ["strip"],
      rstrip: ["strip"],
      isalpha: ["isalnum", "islower"],
      isalnum: ["isalpha"],
      isdigit: ["isalnum"],
      islower: ["isalpha"],
      isupper: ["isalpha"],
      swapcase: ["upper", "lower"],
      capitalize: ["title"],
      title: ["capitalize"],
      fullmatch: ["match"],
      match: ["search"],
    },
    javascript: {
      trim: ["trimStart", "trimEnd"],
      replaceAll: ["replace"],
      startsWith: ["includes"],
      endsWith: ["includes"],
    },
    cpp: { isalpha: ["isalnum", "islower"], isupper: ["isalpha"], islower: ["isalpha"] },
    java: {
      isLetter: ["isLetterOrDigit", "isLowerCase"],
      startsWith: ["contains"],
      endsWith: ["contains"],
      replaceAll: ["replaceFirst"],
      equalsIgnoreCase: ["equals"],
    },
  },
  rewrites: {
    python: {
      "A.strip()": ["A"],
      "A.strip(B)": ["A"],
      "A.lstrip(B)": ["A"],
      "A.rstrip(B)": ["A"],
      "A.lower()": ["A"],
      "A.upper()": ["A"],
      "A.islower()": ["not A.isupper()"],
      "A.isupper()": ["not A.islower()", "A == A.upper()"],
      "A.split()": ["A.split(' ')"],
      "A.split(' ')": ["A.split()"],
      "A.split(B)": ["A.split(B, 1)"],
      "A.replace(B, C)": ["A.replace(B, C, 1)", "A"],
      "A.startswith(B)": ["B in A"],
      "A.endswith(B)": ["B in A"],
    },
    javascript: {
      "A.trim()": ["A"],
      "A.toLowerCase()": ["A"],
      "A.toUpperCase()": ["A"],
      "A.split(' ')": ["A.split(/\\s+/)"],
      "A.split(/\\s+/)": ["A.split(' ')"],
      "A.replace(B, C)": ["A"],
    },
    cpp: { "tolower(A)": ["A"], "toupper(A)": ["A"] },
    java: { "A.trim()": ["A"], "A.toLowerCase()": ["A"], "A.toUpperCase()": ["A"], "A.replace(B, C)": ["A"] },
  },
};

const REGEX_SLIPS: [RegExp, string][] = [
  [/(?<!\\)\+/g, "*"],
  [/(?<![\\(.])[+*]/g, ""],
  [/(?<![\\[])[$^]/g, ""],
  [/(?<=[^[^])(?:a-z|A-Z|0-9)|(?:a-z|A-Z|0-9)(?=[^\]])/g, ""],
  [/\\s/g, " "],
  [/\\b/g, ""],
  [/(?<=\/[a-z]*)[gi](?=[a-z]*$)/g, ""],
];

function isRegex(node: Node): boolean {
  const call = node.parent?.children[1] === node ? node.parent.parent : undefined;
  return node.type === "regex" || (isText(node) && /^re\.\w+\(/.test(call?.text ?? ""));
}

export const regex: Operator = {
  name: "regex",
  subtlety: 4,
  edits(node) {
    if (!isRegex(node)) return [];
    return REGEX_SLIPS.flatMap(([part, slip]) =>
      [...node.text.matchAll(part)].flatMap((found) =>
        replacing(node, node.text.slice(0, found.index) + slip + node.text.slice(found.index + found[0].length)),
      ),
    );
  },
};
