import { PROFILES } from "../domain/languages/index.js";
import type { Program } from "../domain/program.js";
import { childrenOf, type Value, view } from "../domain/value.js";

// Data is compared with code as a row of atoms, numbers and words, so that brackets, commas and quotes do not matter.

/** An atom that a program spells out, and where it ends. */
export interface Literal {
  text: string;
  end: number;
}

const ATOM = /\\[nrt]|\d+(?:\.\d+)?|[^\s\d,"'`\\()[\]{}-]+|[()[\]{}]{3,}/g;
const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/.source;
const SCALAR = /(?<![\w.])\d+(?:\.\d+)?|\b(?:[Tt]rue|[Ff]alse|None|null)\b/.source;
/** Comments, docstrings and a program's own checks quote the examples as a matter of course. */
const LITERAL = {
  indented: new RegExp(`#.*|^[ \\t]{0,40}(?:assert\\b.*|r?"""[\\s\\S]*?"""$)|(${STRING}|${SCALAR})`, "gm"),
  braced: new RegExp(`//.*|/\\*[\\s\\S]*?(?:\\*/|$(?![\\s\\S]))|\\bassert\\b.*|(${STRING}|${SCALAR})`, "gm"),
};

function atomsAt(text: string, offset: number): Literal[] {
  return [...text.matchAll(ATOM)]
    .filter(([atom]) => !atom.startsWith("\\"))
    .map(({ 0: atom, index }) => ({ text: normal(atom), end: offset + index + atom.length }));
}

function normal(atom: string): string {
  return atom === "None" ? "null" : atom.toLowerCase().replace(/(?<=\d)\.0+$/, "");
}

export function literalsOf({ code, language }: Program): Literal[] {
  const found = code.matchAll(LITERAL[PROFILES[language].indented ? "indented" : "braced"]);
  return [...found].flatMap(({ 1: literal, index }) => (literal ? atomsAt(literal, index) : []));
}

export function atomsOf(value: Value): string[] {
  const seen = view(value);
  if (seen.kind === "none") return ["null"];
  return "value" in seen ? atomsAt(String(seen.value), 0).map(({ text }) => text) : childrenOf(seen).flatMap(atomsOf);
}

/** The first literal of each run that spells the atoms. */
export function spellings(literals: Literal[], atoms: string[]): Literal[] {
  if (atoms.length === 0) return [];
  return literals.filter((_, at) => atoms.every((atom, next) => literals[at + next]?.text === atom));
}

/** The code with a digit added to each of these literals, which leaves it well formed. */
export function spoil(code: string, literals: Literal[]): string {
  const ends = [...new Set(literals.map(({ end }) => end))].sort((one, other) => one - other);
  const pieces = [0, ...ends].map((start, at) => code.slice(start, ends[at]));
  // Python refuses a number with a leading zero.
  return pieces.map((piece, at) => (at < ends.length ? `${piece.replace(/(?<![\w.])0$/, "")}7` : piece)).join("");
}
