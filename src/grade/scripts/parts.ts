import { descendants, field, type Node, namedChildren } from "../syntax-tree.js";
import { bindingsOf, type Names } from "./names.js";
import { callOf, unwrap } from "./nodes.js";
import type { Outline } from "./outline.js";
import { javascriptTests } from "./runner-tests.js";

/** Stands for what the solution keeps in its own variables. */
const HIDDEN = "";

/** The variables that a statement may change: it calls their methods, assigns into them or hands them to the solution. */
function changedBy(statement: Node, names: Names): string[] {
  return descendants(statement).flatMap((node) => {
    const target = /^(?:augmented_)?assignment/.test(node.type) ? field(node, "left") : undefined;
    if (target) return names.mentions(target);
    const callee = field(node, "function");
    if (!callee) return [];
    const [root = ""] = names.mentions(callee);
    const args = names.solution.has(root) || root === "candidate" ? namedChildren(field(node, "arguments")) : [];
    // By convention `class Solution` only holds the entry point, so calling that ties no checks together.
    const isFunction = callee.text === root || callee.text === `${root}.${names.entryPoint}`;
    return [...(isFunction ? [] : [root]), ...args.map(({ text }) => text)];
  });
}

/** The checks of a script, with those that depend on each other in one group. */
function groupedChecks({ steps, names }: Outline): Node[][] {
  const groups = new Set<Node[]>();
  const variables = new Map<string, { group?: Node[]; changed?: boolean }>();
  for (const { node, role } of steps.filter(({ role }) => role !== "idle")) {
    const mentions = names.mentions(node);
    const callsForEffect = role === "setup" && names.solution.has(callOf(node)?.callee ?? "");
    if (callsForEffect && !mentions.some((name) => variables.has(name)))
      variables.set(HIDDEN, { ...variables.get(HIDDEN), changed: true });
    for (const name of changedBy(node, names)) Object.assign(variables.get(name) ?? {}, { changed: true });
    if (role === "check") {
      const shared = [...mentions, HIDDEN].flatMap((name) => variables.get(name) ?? []);
      const group = shared.find((it) => it.changed && it.group)?.group ?? [];
      group.push(node);
      groups.add(group);
      for (const variable of shared) variable.group = group;
    } else {
      for (const name of [unwrap(node) as Node, ...namedChildren(node)].flatMap(bindingsOf)) variables.set(name, {});
    }
  }
  return [...groups];
}

function lineNumbers(source: string, nodes: Node[]): Map<Node, number> {
  const lines = new Map<Node, number>();
  let [line, counted] = [1, 0];
  for (const node of nodes.toSorted((left, right) => left.start - right.start)) {
    line += source.slice(counted, node.start).split("\n").length - 1;
    counted = node.start;
    lines.set(node, line);
  }
  return lines;
}

/** The name of each test of a script that runs as a whole: first its checks by their lines, then its runner's tests. */
export function partsOf(outline: Outline, source: string, python: boolean): string[] {
  const calls = python ? [] : outline.module.flatMap(javascriptTests);
  const groups = [...groupedChecks(outline), ...calls.map((call) => [call])];
  const lines = lineNumbers(source, groups.flat());
  const taken = new Set<number | undefined>();
  const checks = groups.flatMap((group) => {
    // A line belongs to one part, however many statements it has.
    const own = group.map((node) => lines.get(node)).filter((line) => !taken.has(line) && taken.add(line));
    return own.length > 0 ? [`line ${own.join(", ")}`] : [];
  });
  const named = outline.tests
    .filter(({ counts }) => counts)
    .flatMap(({ name, rows }) => (rows ? Array.from({ length: rows }, (_, row) => `${name}[${row}]`) : [name]));
  return [...checks, ...new Set(named)];
}
