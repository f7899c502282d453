import { descendants, field, type Node, namedChildren } from "../syntax-tree.js";
import type { Names } from "./names.js";
import { bodyOf, callOf, decoratorsOf, definitionOf, nameOf, parametersOf, unwrap } from "./nodes.js";

// The tests that a runner will find. This decides only how a reward is shared out: the runner itself collects the
// tests, so one that is missed here still fails the script, and one that is listed in vain earns nothing by itself.

export interface RunnerTest {
  /** As `sandboxes/python/scripts` names it. */
  name: string;
  node: Node;
  /** How many times `parametrize` repeats it, where that can be read. */
  rows?: number;
  /** Whether it can earn a share of the reward. */
  counts: boolean;
}

const NEVER_RUN = /^@[\w.]*\b(?:skip\b|expectedFailure\b|xfail(?:$|\((?:\)|reason|strict|raises)))/;

function isClass(node: Node): boolean {
  return definitionOf(node)?.type === "class_definition";
}

export function isTestFunction(node: Node): boolean {
  const isFixture = decoratorsOf(node).some(({ text }) => /^@[\w.]*fixture/.test(text));
  return definitionOf(node)?.type === "function_definition" && nameOf(node).startsWith("test") && !isFixture;
}

function rowsOf(decorators: Node[], module: Node[]): number | undefined {
  const marks = decorators.flatMap((it) => callOf(namedChildren(it)[0]) ?? []);
  const counts = marks
    .filter(({ callee }) => callee.endsWith("parametrize"))
    .map(({ args: [, rows] }) => {
      const assignment = module.map(unwrap).findLast((it) => rows && field(it, "left")?.text === rows.text);
      const list = field(assignment, "right") ?? rows;
      return list?.type === "list" || list?.type === "tuple" ? namedChildren(list).length : 1;
    });
  const rows = counts.reduce((product, count) => product * count, 1);
  return rows > 1 ? rows : undefined;
}

function basesOf(node: Node): string[] {
  return namedChildren(field(definitionOf(node), "superclasses")).map(({ text }) => text);
}

/** The members of a class, with those that it inherits from the script's other classes. */
function membersOf(node: Node, module: Node[]): Node[] {
  const bases = module.filter((it) => it.start < node.start && isClass(it) && basesOf(node).includes(nameOf(it)));
  return [...bases.flatMap((base) => membersOf(base, module)), ...bodyOf(node)];
}

function holdsTests(node: Node, module: Node[]): boolean {
  return (
    isClass(node) && (nameOf(node).startsWith("Test") || basesOf(node).length > 0) && membersOf(node, module).length > 0
  );
}

export function pythonTests(module: Node[], names: Names): RunnerTest[] {
  function find(members: Node[], classes: Node[]): RunnerTest[] {
    const prefix = classes.map((it) => `${nameOf(it)}.`).join("");
    const isSetUp = classes.length > 0 && members.some((it) => !isTestFunction(it) && names.involvesSolution(it));
    return members.flatMap((node) => {
      if (holdsTests(node, module)) return find(membersOf(node, module), [...classes, node]);
      const isHelper = !prefix && parametersOf(node).length > 0 && (names.counts.get(nameOf(node)) ?? 0) > 1;
      if (!isTestFunction(node) || isHelper) return [];
      const decorators = [node, ...classes].flatMap(decoratorsOf);
      const counts =
        (isSetUp ||
          bodyOf(node)
            .concat(decorators)
            .some((it) => names.involvesSolution(it))) &&
        !decorators.some(({ text }) => NEVER_RUN.test(text));
      return [{ name: prefix + nameOf(node), node, rows: rowsOf(decorators, module), counts }];
    });
  }
  // A test may be defined under an `if` or a `try`.
  const isOutermost = (node: Node): boolean => !node.parent || !definitionOf(node.parent);
  return find(
    module.flatMap((node) => descendants(node, isOutermost).filter(definitionOf)),
    [],
  );
}

/** The calls of `test` and `it` in a statement, without their subtests. */
export function javascriptTests(statement: Node): Node[] {
  const isTest = (node: Node | undefined): boolean => {
    const call = node?.type === "call_expression" ? callOf(node) : undefined;
    return /^(?:test|it)$/.test(call?.callee ?? "") && /function/.test(call?.args.at(-1)?.type ?? "");
  };
  return descendants(statement, (node) => !isTest(node.parent) || node === statement).filter(isTest);
}
