import type { CallTest } from "../../domain/test.js";
import { descendants, field, type Node } from "../syntax-tree.js";
import { bindingsOf, importsSolution, isImport } from "./names.js";
import { callOf, definitionOf, nameOf, unwrap } from "./nodes.js";
import type { Outline, Step } from "./outline.js";
import { LENT_NAME, TESTED_BUILTIN } from "./runtime-names.js";

// Hints that a script's asserts may depend on each other. A false hint only keeps them in their script.

const STATELESS_MODULE =
  /^(?:math|cmath|typing|collections|itertools|functools|operator|copy|string|re|json|heapq|bisect|fractions|statistics|numpy|random|pytest|unittest|(?:node:)?assert(?:\/strict)?)$/;
const STATEFUL_WORD =
  /\b(?:open|input|os|sys|time|process|mock|patch|fixture|skip\w*|Skip\w*|xfail|expectedFailure|global|nonlocal|set[uU]p\w*|tear[dD]own\w*|load_tests)\b/;
/** Words of a test that is about state. No reference can show that such a test would miss a solution that keeps some. */
const TESTS_STATE = /(?<![a-z])(?:fresh|shared?|leaks?|mutable|independent|stateless|persists?|accumulates?)(?![a-z])/;
/** Names of functions that are likely to keep state. */
export const STORING_VERB =
  /^(?:(?:get_?)?[nN]ext_?(?:[iI]d|[vV]alue|[tT]icket)|counter$|increment$|register|record|push|put|append|add_?[iI]tem|deposit|toggle)/;
const PRINTS = /^(?:print|console\.log)\(/;
const LITERAL_MAKERS = ["set", "frozenset", "list", "tuple", "dict", "float"];

function moduleOf(statement: Node): string {
  return (/^(?:from|import) +([\w.]+)(?: +import\b| +as\b|$)|["']([^"']+)["']/.exec(statement.text) ?? [])
    .slice(1)
    .join("");
}

/** Whether the script asks one question twice in a way that makes sense only if the answer can change. */
function repeatsItself(asserts: CallTest[]): boolean {
  const answers = new Map<string, string>();
  for (const { args, kwargs, expected } of asserts) {
    const [question, answer] = [JSON.stringify([args, kwargs]), JSON.stringify(expected)];
    if ((answers.get(question) ?? answer) !== answer) return true;
    answers.set(question, answer);
  }
  return asserts.length > 1 && answers.size === 1;
}

/** `entries` are the names by which the script calls the entry point, its own first. */
export function showsState(
  { root, names, module, steps, tests }: Outline,
  entries: string[],
  literals: CallTest[],
): boolean {
  const [entryPoint = ""] = entries;
  if ([...names.solution].some((name) => !entries.includes(name) && name !== "Solution" && !LENT_NAME.test(name)))
    return true;
  if ([entryPoint, ...LITERAL_MAKERS].some((name) => names.bound.has(name) || names.imported.has(name))) return true;
  if (steps.some(({ node, role }) => role === "idle" && !definitionOf(node) && TESTED_BUILTIN.test(node.text)))
    return true;
  if (tests.some(({ name }) => TESTS_STATE.test(name))) return true;
  const nodes = descendants(root, (node) => !isImport(node));
  const isWord = (node: Node): boolean =>
    /^(?:\w*identifier|global|nonlocal)$/.test(node.type) && node.parent?.type !== "keyword_argument";
  if (nodes.some((node) => isWord(node) && node.text !== entryPoint && STATEFUL_WORD.test(node.text))) return true;
  const imports = [...names.imported].filter(([name]) => names.counts.get(name)).map(([, node]) => node);
  if (imports.some((node) => !STATELESS_MODULE.test(moduleOf(node)))) return true;
  if (module.some((node) => importsSolution(node) && / as /.test(node.text))) return true;

  // What the script defines and never uses is there for the solution to use.
  const defined = module.flatMap((node) => (definitionOf(node) ? [nameOf(node)] : bindingsOf(unwrap(node) as Node)));
  const isUnused = (name: string): boolean =>
    names.counts.get(name) === 1 && name !== "METADATA" && !tests.some((test) => test.name.split(".")[0] === name);
  if (defined.some(isUnused) || new Set(tests.map(({ name }) => name)).size < tests.length) return true;

  const calls = nodes.filter((node) => entries.includes(field(node, "function")?.text ?? ""));
  const isForEffect = (call: Node): boolean =>
    (call.parent?.type === "expression_statement" && !/^(?:with|try)_/.test(call.parent.parent?.parent?.type ?? "")) ||
    (calls.length > 1 && callOf(call)?.args.length === 0) ||
    (call.field === "object" && /^[A-Z]/.test(entryPoint));
  const looksInside = nodes.some((node) => node.field === "object" && entries.includes(node.text));
  return looksInside || calls.some(isForEffect) || repeatsItself(literals);
}

/** Whether a step may change what the solution sees, other than by calling it. */
export function hasEffect({ node, role }: Step, { names, module }: Outline): boolean {
  if (role === "idle") return false;
  if (names.mentions(node).includes("random") || /\bseed\(/.test(node.text)) return true;
  if (role !== "setup" || PRINTS.test(node.text) || node.text.startsWith("METADATA")) return false;
  // The solution can read a variable of the module, but not one of a function.
  const inner = unwrap(node) as Node;
  const assignsVariable =
    /_declaration$/.test(inner.type) || (inner.type === "assignment" && bindingsOf(inner).length > 0);
  return !assignsVariable || module.includes(node);
}
