/** Rewrites the notations of statements (LaTeX, HTML, Unicode, ASCII, superscripts lost in scraping) into one. */
import { isLatex, withoutLatex } from "./latex.js";
import { BRACED, type Rewrite, rewrite } from "./rewrite.js";

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₙₘₖ";
const ENTITIES: Record<string, string> = {
  lt: "<",
  gt: ">",
  le: "≤",
  ge: "≥",
  ne: "≠",
  amp: "&",
  quot: '"',
  nbsp: " ",
};
const COMMANDS: [names: string, text: string][] = [
  ["le leq leqq leqslant", " ≤ "],
  ["ge geq geqq geqslant", " ≥ "],
  ["lt", " < "],
  ["gt", " > "],
  ["ne neq", " ≠ "],
  ["times cdot ast", "*"],
  ["dots ldots cdots vdots ddots dotsc dotsb", "..."],
  ["lbrace", "{"],
  ["rbrace", "}"],
  ["vert lvert rvert mid", "|"],
  ["in", " ∈ "],
  ["sum", " ∑"],
  ["bmod mod", " mod "],
  ["ell", "l"],
  ["lfloor lceil", "("],
  ["rfloor rceil", ")"],
  ["left right big Big bigl bigr displaystyle limits rm it tt bf", ""],
  ["quad qquad", " "],
];
const COMMAND_TEXT = new Map(COMMANDS.flatMap(([names, text]) => names.split(" ").map((name) => [name, text])));

const NOTATION: Rewrite[] = [
  [/\r/g, ""],
  [/[^\S\n]|\u200b/g, " "],
  [/<sup>(.*?)<\/sup>/g, "^{$1}"],
  [/<sub>(.*?)<\/sub>/g, "_{$1}"],
  [/<\/?(?:p|li|ul|pre|br|div|h\d|section)\b[^<>]*>/g, "\n"],
  [/<\/?(?:var|code|em|strong|span|tt)\b[^<>]*>/g, ""],
  [/&(\w+);/g, (match, name) => ENTITIES[name] ?? match],
  [/[⁰¹²³⁴⁵⁶⁷⁸⁹]+/g, (run) => `^${[...run].map((digit) => SUPERSCRIPTS.indexOf(digit)).join("")}`],
  [/[₀-₉ᵢⱼₙₘₖ]+/g, (run) => `_${[...run].map((mark) => "0123456789ijnmk"[SUBSCRIPTS.indexOf(mark)]).join("")}`],
  [/(?<!\\)\$+|\\[()[\]]|\*\*(?=[A-Za-z])|(?<=[A-Za-z:])\*\*(?!\d)/g, ""],
  [/(?<=\d)(?:\\[,;! ]|\{,\}|~)(?=\d{3})/g, ""],
  [/\\[,;:! ]|\\hspace\{[^{}]*\}/g, " "],
  [new RegExp(String.raw`\\(?:texttt|mathtt)\s*${BRACED}`, "g"), '"$1"'],
  [new RegExp(String.raw`\\(?:text\w*|math\w+|operatorname|mbox|bm|emph)\s*${BRACED}`, "g"), "$1"],
  [new RegExp(String.raw`\\[dt]?frac\s*${BRACED}\s*${BRACED}`, "g"), "(($1)/($2))"],
  [/\{\\rm +(\w+)\}/g, "$1"],
  [/\\not *=/g, "≠"],
  [/\\([A-Za-z]+)/g, (_, name) => COMMAND_TEXT.get(name) ?? name],
  [/\\([{}_#%&$|])/g, "$1"],
  [/<=|[≦⩽]/g, "≤"],
  [/>=|[≧⩾]/g, "≥"],
  [/!=/g, "≠"],
  [/==/g, "="],
  [/＜/g, "<"],
  [/[·×⋅∙]|(?<=\d) x (?=10)/g, "*"],
  [/\*\*(?=\d)/g, "^"],
  [/[…⋯⋮‥]|\. \. \.|\.{4,}/g, "..."],
  [/−/g, "-"],
  [/ [–―] | -{2,3} /g, " — "],
  [/[`“”«»‘]|’(?![a-z])/g, '"'],
  [/’/g, "'"],
  [/(?<=[\w})]) +([_^]) +(?=[\w{])|(?<=\w)([_^]) (?=[\w{])/g, "$1$2"],
  [/([_^])\{ *(\d+|[A-Za-z]) *\}/g, "$1$2"],
  [/_\{[^{}]*\}/g, (subscript) => subscript.replaceAll(" ", "")],
  [
    /\b(\w+)\[(\w+(?: ?- ?1)?)\]\[(\w+(?: ?- ?1)?)\]/g,
    (_, name, ...at) => `${name}_{${at[0]},${at[1]}}`.replaceAll(" ", ""),
  ],
  [
    /\b([A-Za-z]\w*)\[([\w +-]+)\]/g,
    (_, name, index) => `${name}_${index.length > 1 ? `{${index.replaceAll(" ", "")}}` : index}`,
  ],
  [/\b([A-Za-z]\w*)\.(?:length|size)\b(?:\(\))?|\b(?:len|length|strlen)\((\w+)\)/g, "len($1$2)"],
  [/\b(\d+)[eE]\+?(\d+)\b(?<=[≤<] *\w+)/g, "$1*10^$2"],
  [/(?<![\d_^.,])\d{1,3}(?:[ ,]\d{3})+(?!\d)/g, (digits) => digits.replace(/\D/g, "")],
  [/ {2,}/g, " "],
  [/_\{([ijr])([ijc])\}/g, "_{$1,$2}"],
  [
    /\b([A-Za-z](?:_\w)?) ∈ (?:\{ ?(-?\d+), ?(?:\d+, ?)?\.\.\., ?([^{}]+?) ?\}|\[(-?[\w^]+), ?([^[\]]+)\])/g,
    "$2$4 ≤ $1 ≤ $3$5",
  ],
];

/** 109 for 10^9. Nobody sets a limit of 105 or 1018, while 100, 101, 102 and 1000 are meant as written. */
const LOST_POWERS: Rewrite[] = [
  [/(?<![\w.])10([3-9]|1[0-8])(?!\w|\.\d)/g, "10^$1"],
  [/(?<![\w.])2(31|32|63|64)(?= ?- ?1\b)|(?<=- ?|< )2(31|63)\b/g, "2^$1$2"],
];

/** `a1, a2, ..., an` and `ai`. */
const LOST_SUBSCRIPTS: Rewrite[] = [
  [/\b([A-Za-z])([01]\b[^\n]{0,16}\.\.\.[ ,<≤+]*)\1([a-zA-Z])( ?- ?1)?\b/g, "$1$2$1_{$3$4}"],
  [/(?<!["'\w])([A-Za-z])(\d)\b(?!["'])/g, "$1_$2"],
  [/(?<!["'\w])([a-zA-GI-Z])(ij|i, j)\b/g, "$1_{i,j}"],
  [/(?<!["'\w])([A-Za-z])([ij])\b(?!["'])/g, "$1_$2"],
  [/_\{(\w)\}/g, "_$1"],
];

export function plainText(statement: string): string {
  if (isLatex(statement)) return rewrite(withoutLatex(statement), NOTATION);
  let text = rewrite(statement, NOTATION);
  if (!/\d\^/.test(text)) text = rewrite(text, LOST_POWERS);
  if (!/[A-Za-z]_[\w{]/.test(text)) text = rewrite(text, LOST_SUBSCRIPTS);
  return text;
}
