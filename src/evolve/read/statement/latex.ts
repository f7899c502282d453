/** Lays out a LaTeX document, as Kattis keeps its statements, with a line for each heading, paragraph and item. */
import { BRACED, type Rewrite, rewrite } from "./rewrite.js";

const MAX_MACRO = 200;
const DEFINITION = new RegExp(
  String.raw`\\(?:(?:re)?newcommand\*?|providecommand|def)\s*\{?\\([A-Za-z]+)\}?\s*(?:\[\d\]|(?:#\d)*)${BRACED}`,
  "g",
);

export const isLatex = (text: string): boolean => /\\(?:problemname|(?:sub)?section\*?)\s*\{/.test(text);

const pattern = (source: string): RegExp => new RegExp(source, "g");
const typed = (text: string): string => `\\texttt{${text.replace(/[{}_#%&$]/g, "\\$&")}}`;

/** Limits are often macros, such as `\maxn`. A macro that uses another is expanded only as far as it was defined later. */
function expandMacros(text: string): string {
  const definitions = [...text.matchAll(DEFINITION)].filter(([whole]) => whole.length <= MAX_MACRO).reverse();
  return definitions.reduce(
    (current, [, name, body = ""]) =>
      current
        .replace(pattern(`\\\\${name}(?![A-Za-z])${body.includes("#1") ? BRACED : "(?:\\{\\})?()"}`), (_, given) =>
          body.replaceAll("#1", given),
        )
        .slice(0, 4 * text.length),
    text.replace(DEFINITION, ""),
  );
}

const SOURCE: Rewrite[] = [
  [/\r/g, ""],
  [/\\(?:verb|lstinline)\*?([^\sA-Za-z{])(.*?)\1/g, (_, __, text) => typed(text)],
  [/(?<!\\)%.*\n?/g, ""],
];

const LAYOUT: Rewrite[] = [
  [/\\begin\{((?:wrap)?figure|tikzpicture|comment)\*?\}[\s\S]*?\\end\{\1\*?\}/g, "\n\n"],
  [
    pattern(
      String.raw`\\(?:problemname|illustration|includegraphics|caption|label|footnote|[vh]space\*?)(?:\[.*?\])?(?:${BRACED})+`,
    ),
    "",
  ],
  [/\\(?:noindent|centering|(?:small|med|big)skip|newpage|clearpage|hline|ensuremath|xspace)\b/g, ""],
  [pattern(String.raw`\\(?:(?:sub)*section|paragraph)\*?\s*${BRACED}`), "\n\n# $1\n\n"],
  [/\\item\b(?:\[(.*?)\])?/g, "\n\n- $1 "],
  [/\\(?:begin|end)\{(?:equation|align|displaymath)\*?\}|\\[[\]]|\$\$/g, "$"],
  [/\\(?:begin|end)\{\w+\*?\}(?:\{(?:[^{}]|\{[^{}]*\})*\}|\[.*?\])?\.?|\\\\|\\par\b/g, "\n\n"],
  // A single line break is only a space.
  [/\s+/g, (gap) => (/\n\s*\n/.test(gap) ? "\n" : " ")],
];

const WORDS: Rewrite[] = [
  [pattern(String.raw`(?=\{\\tt\b)${BRACED}`), (_, inner) => `\\texttt{${inner.slice(3).trim()}}`],
  [pattern(String.raw`(?=\{\\(?:em|bf|it|sl|sc)\b)${BRACED}`), (_, inner) => inner.slice(3).trim()],
  [pattern(String.raw`\\(?:num|numprint|np|underline)\s*${BRACED}`), "$1"],
  [/``([^`\n]*?)(?:''|")|[`‘]([^`\n]{1,40}?)['’]|'(\\texttt\{[^{}]*\})'/g, '"$1$2$3"'],
  [pattern(String.raw`"\$?\\texttt${BRACED}\$?"|\\texttt\{"([^"]*)"\}`), "\\texttt{$1$2}"],
  [/\$?\^\{?(?:\\\w+ ?\{?)?(?:th|st|nd)\}*\$|\$[':’-]?th\b/g, "$-th"],
  // A sentence may start with a formula, where no capital shows it.
  [/(?<=[\w)$][.!?])(?<!\b(?:i\.e|e\.g)\.) (?=\$|\\texttt)/g, "\n"],
  [/(?<=\d)~(?=\d{3})/g, ""],
  [/(?<!\\texttt\{)~|(?<!\\)&/g, " "],
  [/(?<=[\w}$"])--(?=[\w\\$"])(?!-)/g, "-"],
  [/(?<=\w)---(?=\w)|(?<=[)$]) ?--+ ?(?=[a-z]{2})/g, " — "],
  [/(?<!\\)\$[^$]*\$/g, (formula) => formula.replace(/(?<![_^]\d*)(?<=\d) (?=[A-Za-z]\b)/g, "")],
];

export function withoutLatex(document: string): string {
  return rewrite(expandMacros(rewrite(document, SOURCE)), [...LAYOUT, ...WORDS]);
}
