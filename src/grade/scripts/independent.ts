import type { CallTest, ScriptTest } from "../../domain/test.js";
import { descendants, field, type Node } from "../syntax-tree.js";
import { literalAssert } from "./literal-assert.js";
import { bindingsOf, importsSolution, isImport, type ScriptContext } from "./names.js";
import { bodyOf, callOf, decoratorsOf, definitionOf, nameOf, parametersOf, unwrap } from "./nodes.js";
import type { Outline, Step } from "./outline.js";
import { isTestFunction, type RunnerTest } from "./runner-tests.js";
import { TESTED_BUILTIN } from "./runtime-names.js";

// An assert leaves its script only if nothing in the script hints at state that it could share with the others.

export interface Independent {
  tests: (CallTest | ScriptTest)[];
  /** The statements that those tests stand for. */
  taken: Node[];
  /** Whether the script has anything else to run. */
  leavesSome: boolean;
}

const STATELESS_MODULE =
  /^(?:math|cmath|typing|collections|itertools|functools|operator|copy|string|re|json|heapq|bisect|fractions|statistics|numpy|random|pytest|unittest|(?:node:)?assert(?:\/strict)?)$/;
const STATEFUL_WORD =
  /\b(?:open|input|os|sys|time|process|mock|patch|fixture|skip\w*|Skip\w*|xfail|global|nonlocal|set[uU]p\w*|tear[dD]own\w*|load_tests)\b/;
/** Words of a test that is about state. No reference can show that such a test would miss a solution that keeps some. */
const TESTS_STATE = /(?<![a-z])(?:fresh|shared?|leaks?|mutable|independent|stateless|persists?|accumulates?)(?![a-z])/;
const STORING_VERB =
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

function showsState({ root, names, module, steps, tests }: Outline, entries: string[], literals: CallTest[]): boolean {
  const [entryPoint = ""] = entries;
  if ([...names.solution].some((name) => !entries.includes(name) && name !== "Solution")) return true;
  if ([entryPoint, ...LITERAL_MAKERS].some((name) => names.bound.has(name) || names.imported.has(name))) return true;
  if (steps.some(({ node, role }) => role === "idle" && !definitionOf(node) && TESTED_BUILTIN.test(node.text)))
    return true;
  if (tests.some(({ name }) => TESTS_STATE.test(name))) return true;
  const nodes = descendants(root, (node) => !isImport(node));
  if (nodes.some(({ type, text }) => /^(?:\w*identifier|global|nonlocal)$/.test(type) && STATEFUL_WORD.test(text)))
    return true;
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
function hasEffect({ node, role }: Step, { names, module }: Outline): boolean {
  if (role === "idle") return false;
  if (names.mentions(node).includes("random") || /\bseed\(/.test(node.text)) return true;
  if (role !== "setup" || PRINTS.test(node.text) || node.text.startsWith("METADATA")) return false;
  // The solution can read a variable of the module, but not one of a function.
  const inner = unwrap(node) as Node;
  const assignsVariable =
    /_declaration$/.test(inner.type) || (inner.type === "assignment" && bindingsOf(inner).length > 0);
  return !assignsVariable || module.includes(node);
}

/** An assert as a script of its own, after the imports and functions that it needs. One that needs more has none. */
function standalone({ node, candidate }: Step, { names, steps }: Outline, entries: string[]): ScriptTest | undefined {
  if (node.type !== "assert_statement") return undefined;
  const needed = new Set([node]);
  for (const piece of needed) {
    const local = new Set(descendants(piece).flatMap(bindingsOf));
    if (piece === node && /:=/.test(node.text)) return undefined;
    for (const name of isImport(piece) ? [] : names.mentions(piece)) {
      if (local.has(name) || name === candidate || !(names.bound.has(name) || names.imported.has(name))) continue;
      const [source, second] = steps.filter((step) => nameOf(step.node) === name).map((step) => step.node);
      const isFunction = source && !second && source.parent?.type === "module" && source.start < node.start;
      const needs =
        names.imported.get(name) ??
        (isFunction && /function/.test(definitionOf(source)?.type ?? "") ? source : undefined);
      if (!needs) return undefined;
      needed.add(needs);
    }
  }
  const always = steps.filter((step) => /^from +(?:__future__ |(?!solution\b)[\w.]+ +import +\*)/.test(step.node.text));
  const head = [...always.map((step) => step.node), ...needed]
    .filter((it) => it !== node)
    .sort((a, b) => a.start - b.start);
  const alias = candidate && candidate !== "candidate" && candidate !== entries[0] ? [`${candidate} = candidate`] : [];
  return { script: [...head.map(({ text }) => text), ...alias, node.text].join("\n") };
}

/** The statements of a test that takes nothing from its runner or its class. */
function plainBody({ name, node }: RunnerTest): Node[] | undefined {
  const holder = name.includes(".") ? node.parent?.parent : undefined;
  const isPlainClass =
    holder?.parent?.type === "module" &&
    `${nameOf(holder)}.${nameOf(node)}` === name &&
    /^(?:\((?:unittest\.)?TestCase\))?$/.test(field(holder, "superclasses")?.text ?? "") &&
    bodyOf(holder).every((member) => isTestFunction(member) || unwrap(member)?.type === "string");
  const isPlain = decoratorsOf(node).length === 0 && parametersOf(node).length === (holder ? 1 : 0);
  if (!isPlain || (holder && !isPlainClass) || node.text.startsWith("async")) return undefined;
  return bodyOf(node).filter((it) => unwrap(it)?.type !== "string" && !importsSolution(it));
}

/** The asserts of a script that can stand alone: as call tests where they compare a call on literals with a literal. */
export function independentTests(
  outline: Outline,
  { language, entryPoint, split, isChecked }: ScriptContext,
): Independent {
  const found: Independent = { tests: [], taken: [], leavesSome: true };
  if (!entryPoint || split === "parts_only") return found;
  const { steps, tests } = outline;
  const entries = [entryPoint, "candidate", ...new Set(steps.flatMap(({ candidate }) => candidate ?? []))];
  const bodies = tests.map((test) => plainBody(test) ?? [test.node]);
  const calls = new Map<Node, CallTest>();
  for (const { node, candidate } of [...steps, ...bodies.flat().map((node) => ({ node, candidate: undefined }))]) {
    const literal = literalAssert(node, language);
    const isRebound = literal?.callee === "candidate" && !candidate && outline.names.bound.has("candidate");
    if (literal && !isRebound && [entryPoint, candidate ?? "candidate"].includes(literal.callee))
      calls.set(node, literal.test);
  }
  if (showsState(outline, entries, [...calls.values()])) return found;
  if (!isChecked && calls.size > 1 && STORING_VERB.test(entryPoint)) return found;
  if (split === "no_calls") calls.clear();

  function take(node: Node, test: CallTest | ScriptTest | undefined): boolean {
    if (test) found.tests.push(test);
    if (test) found.taken.push(node);
    return test !== undefined;
  }

  const firstEffect = steps.findIndex(
    (step) => hasEffect(step, outline) || /\breturn\b/.test(step.role === "idle" ? "" : step.node.text),
  );
  const left = steps.filter((step, at) => {
    if (step.role === "check" && (firstEffect < 0 || at < firstEffect)) {
      return !take(step.node, calls.get(step.node) ?? standalone(step, outline, entries));
    }
    return step.role !== "idle" && !step.node.text.startsWith("METADATA");
  });
  const untaken = bodies.filter((body) => {
    const isLiteral = firstEffect < 0 && body.every((node) => calls.has(node));
    if (isLiteral) for (const node of body) take(node, calls.get(node));
    return !isLiteral;
  });
  return { ...found, leavesSome: left.length + untaken.length > 0 };
}

/** The script without some of its statements. A block that would be left empty gets a `pass`. */
export function withoutStatements(source: string, taken: Node[], python: boolean): string {
  const gone = new Set(taken);
  let [kept, from] = ["", 0];
  for (const node of taken.toSorted((left, right) => left.start - right.start)) {
    const siblings = node.parent?.children.filter((child) => child.named) ?? [];
    const before = source.slice(source.lastIndexOf("\n", node.start - 1) + 1, node.start);
    const hasOwnLines = before.trim() === "" && source[node.end] === "\n";
    const isNeeded = !python || !hasOwnLines || (node === siblings.at(-1) && siblings.every((it) => gone.has(it)));
    kept +=
      source.slice(from, isNeeded ? node.start : node.start - before.length) +
      (isNeeded ? (python ? "pass" : ";") : "");
    from = isNeeded ? node.end : node.end + 1;
  }
  return kept + source.slice(from);
}
