/** All that the rest of nearmiss knows about a language. Plain data, which the dashboard loads too. */
export interface Profile {
  /** As people write it. */
  title: string;
  /** What datasets call it, in lower case. */
  names: RegExp;
  /** The tags of its Markdown fences. */
  fences: RegExp;
  extension: string;
  otherExtensions?: string[];
  /** What `/run_code` calls it. */
  runCodeName: string;
  /** Its grammar in `@vscode/tree-sitter-wasm`. */
  grammar: string;
  /** It is built before it runs, from one whole program, and its types are checked then. */
  compiled: boolean;
  /**
   * How it runs call and script tests. Without this it runs only stdio tests, and its checkers, validators and
   * generators are programs that follow testlib's conventions, not functions.
   */
  functions?: Functions;
  /** Indentation makes its blocks, not braces. */
  indented?: boolean;
  /** Line patterns, since they run on every grade and on text that may not be code. The first group is the name. */
  lines: {
    /** A trimmed line that defines a function, a class or a method. */
    defines: RegExp[];
    /** A line that gives a name any other value at the top level. */
    binds?: RegExp[];
    /** Found in a whole stdio program, and not in a fragment of one. */
    program: RegExp;
  };
  /** What evolve counts for starting a solution, and for one test of each kind, in runs of a small Python function. */
  costs: { start: number; call?: number; stdio: number };
  /** Other implementations that a stdio problem may ask for, by the name in its `interpreter`. */
  interpreters?: readonly string[];
  /** It has builds that check for undefined behaviour and that record coverage. */
  variants?: boolean;
  /** Its runs can be stopped after a number of steps, so a timeout costs less than the time limit. */
  countsSteps?: boolean;
}

export interface Functions {
  /** Its values are JSON's: it has no tuples, its keys are strings, and its booleans are not numbers. */
  jsonValues: boolean;
  /** A name may be declared twice at the top level. */
  redeclares: boolean;
  /** A script that fails unless the name is a function. */
  assertDefined(name: string): string;
}

export const NAME = "([\\p{L}_$][\\p{L}\\p{N}_$]{0,199})";

/** Patterns for the start of a line. */
export function starts(...sources: string[]): RegExp[] {
  return sources.map((source) => new RegExp(`^${source}`, "u"));
}
