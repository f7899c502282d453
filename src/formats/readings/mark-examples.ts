import type { Problem } from "../../domain/problem.js";
import { pythonLiteral } from "../../domain/python-literal.js";
import type { Test } from "../../domain/test.js";
import { STRING_OR_COMMENT } from "../entry-point.js";

// A test is an example if the statement shows its input and then its answer. Both are cut to words, numbers and
// brackets, since statements punctuate in every way.

const ATOM = /-?\d+(?:\.\d+)?|[\p{L}_][\p{L}\p{N}_]*|[[\]#*+/]/gu;
const PARAMETER = /\b[a-z_]\w{0,40} *=(?![=>])/g;
const NAME_OR_STRING = new RegExp(`${STRING_OR_COMMENT.source}|(?<![\\w.])[A-Za-z_][\\w.]*`, "g");
/** The most words between two values: a heading such as "Sample Output 1". */
const MAX_GAP = 5;

/** Its atoms, each with a space before it. */
function atomsOf(text: string): string {
  const atoms = text.toLowerCase().replace(PARAMETER, " ").match(ATOM) ?? [];
  return atoms.map((atom) => ` ${atom === "null" ? "none" : atom.replace(/\.0+$/, "")}`).join("");
}

/** The texts that an example shows in turn. In a script, they are the literals between its names. */
function piecesOf(test: Test): string[] {
  if ("input" in test) return [test.input, test.output];
  if ("args" in test) return [...test.args, ...Object.values(test.kwargs ?? {}), test.expected].map(pythonLiteral);
  const isLiteral = /^(?:["']|(?:True|False|None|true|false|null)$)/;
  return test.script
    .replace(NAME_OR_STRING, (found) => (isLiteral.test(found) ? found : "\0"))
    .split("\0")
    .filter((piece) => atomsOf(piece));
}

/** Whether the pieces stand in the text from `from` on, with only such words between them as `gap` allows. */
function follows(text: string, from: number, [piece, ...rest]: string[], gap: RegExp): boolean {
  if (piece === undefined) return true;
  for (let at = from, skipped = 0; at >= 0 && skipped <= MAX_GAP; at = text.indexOf(" ", at + 1), skipped++) {
    const found = text.startsWith(`${piece} `, at) && gap.test(text.slice(from, at));
    if (found && follows(text, at + piece.length, rest, gap)) return true;
  }
  return false;
}

const STDIO_GAP = /^\D* output(?: #)?(?: \d\d?)?(?: [a-z]+)?$/;
const STDIO_LEAD = /^(?: #)?(?: \d\d?)?(?: [a-z]+)?$/;
const CALL_GAP =
  /^(?: (?:output|returns?|should|must|will|be|is|gives|equals|expected|result|answer|the|and|set|sorted|#))*$/;

/** Marks the tests that the statement shows as public. */
export function markExamples(problem: Problem): Problem {
  const shown = [...new Set([problem.statement, problem.prompt])].join("\n");
  const text = `${atomsOf(shown)} `;
  const starts: number[] = [];
  for (const word of [" input", ...(problem.entry_point ? [atomsOf(problem.entry_point)] : [])]) {
    for (let at = text.indexOf(`${word} `); at >= 0; at = text.indexOf(`${word} `, at + 1))
      starts.push(at + word.length);
  }
  function isShown(test: Test): boolean {
    const texts = piecesOf(test);
    if (texts.length < 2 || texts.some(({ length }) => length > 2 * shown.length)) return false;
    const pieces = texts.map(atomsOf);
    if (pieces.some((piece) => !piece || !text.includes(piece))) return false;
    if (!("input" in test)) return starts.some((at) => follows(text, at, pieces, CALL_GAP));
    const [input = "", output = ""] = pieces;
    return starts.some((start) => {
      const at = text.indexOf(`${input} `, start);
      return at >= 0 && STDIO_LEAD.test(text.slice(start, at)) && follows(text, at + input.length, [output], STDIO_GAP);
    });
  }
  if (starts.length === 0) return problem;
  return { ...problem, tests: problem.tests.map((test) => (isShown(test) ? { ...test, public: true } : test)) };
}

/** The tests as the policy may see them. */
export function asPublic<Kind extends Test>(tests: Kind[]): Kind[] {
  return tests.map((test) => ({ ...test, public: true }));
}
