import { isPython } from "../domain/languages/index.js";
import type { Solution } from "../domain/program.js";
import { ancestors, field, type Node, namedChildren, ofType, parseTree } from "../grade/syntax-tree.js";
import type { ReadContext } from "./format.js";

// APPS, and the datasets made from it, call both versions Python. It also rewrote its solutions for a harness that
// runs a program as the body of a function.

const OLD_BUILTIN = /(?<![\w.])(raw_input|xrange)\(/;
/** Code with none of these needs no parsing. */
const SIGNS = /\bprint[ \t]+[^\s(=,).]|\bprint["']|\b(?:raw_input|xrange|nonlocal)\b|\breturn[ \t]*(?:$|[#;])/m;

function hasOldSyntax(root: Node, code: string): boolean {
  if (ofType(root, "print_statement").length > 0) return true;
  const builtin = OLD_BUILTIN.exec(code)?.[1];
  // Code for both versions defines the old name, or tests for it.
  if (!builtin || new RegExp(`\\b${builtin}\\b(?!\\()|def ${builtin}|version_info|NameError`).test(code)) return false;
  return ofType(root, "call").some((call) => field(call, "function")?.text === builtin);
}

function functionsAround(node: Node): Node[] {
  return ancestors(node).filter((outer) => outer.type === "function_definition");
}

/** Whether a function binds the name in its own body or parameters. */
function binds(scope: Node, name: string): boolean {
  const statements = ofType(scope, "assignment", "augmented_assignment", "for_statement");
  const targets = statements.filter((node) => functionsAround(node)[0] === scope).map((node) => field(node, "left"));
  return [field(scope, "parameters"), ...targets].some((node) => node?.text.split(/[^\w.[]+/).includes(name));
}

/** What a statement was before the rewrite, if it is only legal inside that harness. */
function restored(statement: Node): string | undefined {
  const [own, ...outer] = functionsAround(statement);
  if (statement.type === "return_statement") return own || statement.text !== "return" ? undefined : "raise SystemExit";
  const bound = namedChildren(statement).some(({ text }) => outer.some((scope) => binds(scope, text)));
  return bound ? undefined : statement.text.replace("nonlocal", "global");
}

function asProgram(root: Node, code: string): string {
  return ofType(root, "return_statement", "nonlocal_statement").reduceRight((text, statement) => {
    const original = restored(statement);
    return original ? text.slice(0, statement.start) + original + text.slice(statement.end) : text;
  }, code);
}

export async function isPython2({ language, code }: Solution): Promise<boolean> {
  if (!isPython(language) || !SIGNS.test(code)) return false;
  return hasOldSyntax(await parseTree("python", code), code);
}

/** The solutions less those in Python 2, and with APPS's rewrite undone. */
export async function pythonSolutions(given: Solution[], context: ReadContext): Promise<Solution[]> {
  const solutions: Solution[] = [];
  for (const solution of given) {
    const { language, code: text } = solution;
    const root = isPython(language) && SIGNS.test(text) ? await parseTree("python", text) : undefined;
    const code = root ? (hasOldSyntax(root, text) ? undefined : asProgram(root, text)) : text;
    if (code === undefined) context.leaveOut("solutions in Python 2");
    else solutions.push({ ...solution, code });
    if (code !== undefined && code !== text)
      context.adjust("solutions whose top-level return or nonlocal was restored");
  }
  return solutions;
}
