import type { CallTest, ScriptTest } from "../../domain/test.js";
import { descendants, field, type Node } from "../syntax-tree.js";
import { literalAssert } from "./literal-assert.js";
import { bindingsOf, importsSolution, isImport, type ScriptContext } from "./names.js";
import { bodyOf, decoratorsOf, definitionOf, nameOf, parametersOf, unwrap } from "./nodes.js";
import type { Outline, Step } from "./outline.js";
import { isTestFunction, type RunnerTest } from "./runner-tests.js";
import { hasEffect, STORING_VERB, showsState } from "./shared-state.js";

// An assert leaves its script only if nothing in the script hints at state that it could share with the others.

export interface Independent {
  tests: (CallTest | ScriptTest)[];
  /** The statements that those tests stand for. */
  taken: Node[];
  /** Whether the script has anything else to run. */
  leavesSome: boolean;
}

/** Makes an assert a script of its own, after the imports and functions that it needs. One that needs more has none. */
function standaloneMaker({ names, steps }: Outline, entryPoint: string): (step: Step) => ScriptTest | undefined {
  const nodes = steps.map(({ node }) => node);
  const always = nodes.filter(({ text }) => /^from +(?:__future__ |(?!solution\b)[\w.]+ +import +\*)/.test(text));
  const functions = new Map<string, Node | undefined>();
  for (const node of nodes.filter((it) => definitionOf(it))) {
    const isUsable = node.parent?.type === "module" && definitionOf(node)?.type === "function_definition";
    functions.set(nameOf(node), isUsable && !functions.has(nameOf(node)) ? node : undefined);
  }

  return ({ node, candidate }) => {
    if (node.type !== "assert_statement" || node.text.includes(":=")) return undefined;
    const needed = new Set([node]);
    for (const piece of needed) {
      const local = new Set([candidate, ...descendants(piece).flatMap(bindingsOf)]);
      for (const name of isImport(piece) ? [] : names.mentions(piece)) {
        if (local.has(name) || !(names.bound.has(name) || names.imported.has(name))) continue;
        const source = names.imported.get(name) ?? functions.get(name);
        if (!source) return undefined;
        needed.add(source);
      }
    }
    const head = [...always, ...needed].filter((it) => it !== node).sort((left, right) => left.start - right.start);
    const alias =
      candidate && candidate !== "candidate" && candidate !== entryPoint ? [`${candidate} = candidate`] : [];
    return { script: [...head.map(({ text }) => text), ...alias, node.text].join("\n") };
  };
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

  const standalone = standaloneMaker(outline, entryPoint);
  const firstEffect = steps.findIndex(
    (step) => hasEffect(step, outline) || /\breturn\b/.test(step.role === "idle" ? "" : step.node.text),
  );
  const left = steps.filter((step, at) => {
    if (step.role === "check" && (firstEffect < 0 || at < firstEffect)) {
      return !take(step.node, calls.get(step.node) ?? standalone(step));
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
    const siblings = node.parent?.children ?? [];
    const before = source.slice(source.lastIndexOf("\n", node.start - 1) + 1, node.start);
    const hasOwnLines = before.trim() === "" && source[node.end] === "\n";
    const isNeeded =
      !python || !hasOwnLines || (node === siblings.at(-1) && siblings.every((it) => gone.has(it) || !it.named));
    kept +=
      source.slice(from, isNeeded ? node.start : node.start - before.length) +
      (isNeeded ? (python ? "pass" : ";") : "");
    from = isNeeded ? node.end : node.end + 1;
  }
  return kept + source.slice(from);
}
