import type { Language } from "../../domain/program.js";
import { maskLoopMacros } from "./loop-macros.js";

/** What mutation needs to know of a language's syntax, beside its profile. */
export interface Dialect {
  /** The text before and after an expression that makes a whole program of it. */
  frame: [before: string, after: string];
  /** Its operators, loosest first. */
  levels: string[];
  /** A remainder has the sign of the divisor. */
  floorsRemainders?: boolean;
  /** Its mutants can share one build: see `cpp/shared-program.ts`. */
  sharesBuild?: boolean;
  /** A stand-in of the same length that parses better. */
  mask?(code: string): string;
}

const C_LEVELS = ["||,or", "&&,and", "|", "^", "&", "==,!=,===,!==", "<,<=,>,>=,in,instanceof"];
const ARITHMETIC = ["<<,>>,>>>", "+,-", "*,/,//,%", "unary", "**"];

/** A language that is not here has no mutants. */
export const DIALECTS: Partial<Record<Language, Dialect>> = {
  python: {
    frame: ["", ""],
    levels: ["or", "and", "not", "compare", "|", "^", "&", ...ARITHMETIC],
    floorsRemainders: true,
  },
  javascript: { frame: ["f(", ")"], levels: ["??", ...C_LEVELS, ...ARITHMETIC] },
  cpp: {
    frame: ["void f() { g(0, ", "); }"],
    levels: [...C_LEVELS, ...ARITHMETIC],
    sharesBuild: true,
    mask: maskLoopMacros,
  },
  java: { frame: ["class C { void f() { g(0, ", "); } }"], levels: [...C_LEVELS, ...ARITHMETIC] },
};
