import { type Facts, factsOf } from "./facts.js";
import { callOf, type Syntax } from "./tree.js";

/** A test function, or a main guard, that is written again around the statements that a test keeps of it. */
export interface Wrapper {
  /** The text before and after the statements. */
  header: string;
  footer: string;
  indent: string;
  /** The statement that runs it; absent where only pytest can. */
  call?: string;
  /** A main guard has no scope of its own. */
  scope?: {
    /** What its decorators, fixtures and class read. It binds the parameters. */
    facts: Facts;
    /** The parameter that receives the entry point. */
    candidate?: string;
  };
  /** It does nothing but run its statements. */
  plain: boolean;
}

/** One statement of a script, in the order in which it runs. */
export interface Step {
  node: Syntax;
  facts: Facts;
  kind: "import" | "define" | "assign" | "noise" | "other";
  owner?: Wrapper;
  /** It imports names of the solution. */
  fromSolution?: boolean;
  /** Every test needs it, though none names it. */
  ambient?: boolean;
}

export type StepMaker = (node: Syntax, owner?: Wrapper) => Step;

/** The steps of a test function. One that may leave early, or sets outer names, stays in one piece. */
export function bodySteps(body: Syntax[], owner: Wrapper, stepOf: StepMaker): Step[] {
  const steps = body.map((node) => stepOf(node, owner));
  const jumps = ({ kind, facts: { words } }: Step): boolean =>
    words.has("global") || words.has("nonlocal") || (kind !== "define" && (words.has("return") || words.has("yield")));
  const [first] = body;
  if (!first || !steps.some(jumps)) return steps;
  const text = body.map((node) => node.text).join(`\n${owner.indent}`);
  return [{ node: { ...first, type: "block", text, parts: body }, facts: factsOf(...body), kind: "other", owner }];
}

/** Whether a call gives a test function nothing, or only the entry point. */
export function isPlainCall(statement: Syntax, parameters: string[], entryPoint?: string): boolean {
  const args = callOf(statement)?.args ?? [];
  if (args.length !== parameters.length || args.length > 1) return false;
  return args.every(({ text }) => ["candidate", entryPoint, `Solution().${entryPoint}`].includes(text));
}

/** How to call a test function that the script forgot to call, if its parameters say. */
export function forgottenCall(name: string, parameters: string[]): string | undefined {
  if (parameters.length === 0) return `${name}()`;
  const wantsSolution = parameters.length === 1 && (name === "check" || parameters[0] === "candidate");
  return wantsSolution ? `${name}(candidate)` : undefined;
}

/** The white space that leads a node's line, if the node is first on it. */
export function indentAt(node: Syntax, source: string): string | undefined {
  const before = source.slice(source.lastIndexOf("\n", node.start - 1) + 1, node.start);
  return before.trim() === "" ? before : undefined;
}
