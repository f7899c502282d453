import { PROFILES } from "../../domain/languages/index.js";
import type { Language } from "../../domain/program.js";
import { definedName, indentOf, isBlank } from "../definitions.js";

/** What a block of code gives and needs, as far as its lines tell. It need not parse. */
export interface Outline {
  /** Its lines without comments, indents and blank lines. */
  lines: string[];
  /** The functions, classes and methods that it defines, at any depth. */
  defines: Set<string>;
  /** The names that it gives values at the top level, and those of them that it imports. */
  gives: Set<string>;
  imports: Set<string>;
  /** The names that it uses and gives no value anywhere. */
  lacks: Set<string>;
  reads: boolean;
  writes: boolean;
  /** It has a top-level statement that is no import, definition or assignment. */
  acts: boolean;
  /** It has `...` in the place of some lines. */
  abridged: boolean;
}

const LINE_LIMIT = 500;
const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'/.source;
const STRING_OR_COMMENT = {
  indented: new RegExp(`${STRING}|#.*`, "g"),
  braced: new RegExp(`${STRING}|//.*|/\\*[\\s\\S]*?(?:\\*/|$)`, "g"),
};
const NAME = /(?<![\w$.])[A-Za-z_$][\w$]*/g;
const IMPORT = /^(?:from \S+ )?import (.*)/;
const ASSIGNMENT = /^(?:(?:export )?(?:const|let|var) )?([\w$, ()[\]{}*]+?) *(?::[^=]+)?=(?![=>])/;
/** The parts of a line that give names values: parameters, loop variables, aliases and targets. */
const BINDERS = [
  /\b(?:def|function)\b[^(]*\(([^)]*)/g,
  /\blambda\b([^:]*)|\bfor\b(.*?)\b(?:in|of)\b|\b(?:as|const|let|var) +([\w$]+)|([\w$]+) *:?=(?!=)/g,
  /\(([^()]*)\) *=>|[:;] *([\w, ]+)=(?!=)/g,
];
/** A draft may rebind these, and the next program still means the built-in ones. */
const BUILT_IN = new Set(
  `_ input print open sum min max len list range map set dict str int id all any next pow abs sorted
  const let var from import as`.split(/\s+/),
);
const READS = /\b(?:input|readline|readFileSync)\(|\bstdin\b|\bopen\(0|\bos\.read\(|\bfileinput\b/;
const WRITES = /\b(?:print|console\.log)\b|\bstdout\b|\bwrite(?:lines|Sync|FileSync)?\(/;
const FAKES_INPUT = /\bstdin\W{1,12}(?:io\.)?StringIO\((?!.*\bstdin\b)|builtins\.input/;
const ELISION = /^\s*(?:(?:#|\/\/) *)?(?:\.\.\.|…)/m;

function namesIn(text: string | undefined): string[] {
  return text?.match(NAME) ?? [];
}

/** The names that a statement gives values, or undefined if it does something else. */
function namesGiven(statement: string, language: Language): string[] | undefined {
  const defined = definedName(statement, language);
  if (defined) return [defined];
  const given = IMPORT.exec(statement)?.[1] ?? ASSIGNMENT.exec(statement)?.[1];
  // A call with a keyword argument, or a store into a list, only looks like an assignment.
  return given === undefined || /[\w$][([]/.test(given) ? undefined : namesIn(given);
}

export function outlineOf(given: string[], language: Language): Outline {
  const text = given.join("\n");
  const pattern = STRING_OR_COMMENT[PROFILES[language].indented ? "indented" : "braced"];
  const uncommented = text.replace(pattern, (found) => (/^["']/.test(found) ? found : ""));
  // Braces in a string may hold code.
  const code = uncommented.replace(pattern, (string) => `"${string.match(/\{[^{}\n]*\}/g)?.join("") ?? ""}"`);
  const outline: Outline = {
    lines: uncommented.split("\n").flatMap((line) => (isBlank(line) || ELISION.test(line) ? [] : line.trim())),
    defines: new Set(),
    gives: new Set(),
    imports: new Set(),
    lacks: new Set(namesIn(code.replace(/^ *from \S+/gm, "")).filter((name) => !BUILT_IN.has(name))),
    reads: READS.test(code) && !FAKES_INPUT.test(uncommented),
    writes: WRITES.test(code),
    acts: false,
    abridged: ELISION.test(text),
  };
  const lines = code.split("\n").filter((line) => !isBlank(line));
  const margin = indentOf(lines[0] ?? "");
  let inImport = false;
  for (const line of lines) {
    const statement = line.trim().slice(0, LINE_LIMIT);
    const imports: boolean = inImport || IMPORT.test(statement);
    const names = inImport ? namesIn(statement) : namesGiven(statement, language);
    inImport = imports && (inImport ? !statement.includes(")") : /\([^)]*$/.test(statement));
    const defined = definedName(statement, language);
    if (defined) outline.defines.add(defined);
    const bound = BINDERS.flatMap((binder) => [...statement.matchAll(binder)].map((match) => match.slice(1).join(" ")));
    for (const name of [...(names ?? []), ...bound.flatMap(namesIn)]) outline.lacks.delete(name);
    if (indentOf(line) > margin && !imports) continue;
    for (const name of names ?? []) outline.gives.add(name);
    if (imports) for (const name of statement.endsWith("*") ? ["*"] : (names ?? [])) outline.imports.add(name);
    if (!names && !/^[@"})\]]|^sys\.set/.test(statement)) outline.acts = true;
  }
  return outline;
}
