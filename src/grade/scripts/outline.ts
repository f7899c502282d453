import { isPython } from "../../domain/languages/index.js";
import { field, type Node, namedChildren } from "../syntax-tree.js";
import { isImport, Names, type ScriptContext } from "./names.js";
import { bodyOf, callOf, decoratorsOf, definitionOf, nameOf, parametersOf, unwrap } from "./nodes.js";
import { isTestFunction, javascriptTests, pythonTests, type RunnerTest } from "./runner-tests.js";

/** A statement of the module, of its main guard, or of a function such as `check` that it calls once. */
export interface Step {
  node: Node;
  /** An `idle` step does nothing that a test could depend on, other than to define a name. */
  role: "check" | "setup" | "idle";
  /** The parameter by which its function knows the entry point. */
  candidate?: string;
}

export interface Outline {
  root: Node;
  names: Names;
  /** The statements of the module and of its main guard. */
  module: Node[];
  steps: Step[];
  tests: RunnerTest[];
}

const MAIN_GUARD = /^__name__ *== *['"]__main__['"]$|^\(require\.main ===? module\)$/;
const STARTS_RUNNER = /\b(?:unittest|pytest)(?:["']\))?\.main\(|\b(?:TextTestRunner|wasSuccessful)\b/;
const PRINTS = /^(?:print|console\.log)$/;

function openGuard(node: Node): Node[] {
  const isGuard = MAIN_GUARD.test(field(node, "condition")?.text ?? "") && !field(node, "alternative");
  const block = isGuard && node.type === "if_statement" ? field(node, "consequence") : undefined;
  return block?.type.endsWith("block") ? namedChildren(block) : [node];
}

function roleOf(node: Node, names: Names): Step["role"] {
  const inner = unwrap(node) as Node;
  if (isImport(node) || definitionOf(node) || /^(?:pass_statement|empty_statement|string|ellipsis)$/.test(inner.type)) {
    return "idle";
  }
  if (inner.type === "identifier" && !names.involvesSolution(node)) return "idle";
  const checks = names.checks(node);
  if (!checks && PRINTS.test(callOf(node)?.callee ?? "") && !names.involvesSolution(node)) return "idle";
  if (!checks || /^assignment$|_declaration$/.test(inner.type)) return "setup";
  if (names.involvesSolution(node)) return "check";
  // As in `assert os.path.exists(path)`, after the solution has written there.
  if (names.mentions(node).some((name) => name === "open" || (name !== "assert" && names.imported.has(name))))
    return "setup";
  return node.type === "assert_statement" || callOf(node) ? "idle" : "setup";
}

/** The function that a statement calls, where nothing else uses it and it gets only the entry point or nothing. */
function calledOnce(statement: Node, module: Node[], names: Names, entryPoint?: string): Node | undefined {
  const { callee = "", args = [] } = callOf(statement) ?? {};
  const target = names.counts.get(callee) === 2 ? module.find((it) => nameOf(it) === callee) : undefined;
  if (!target || decoratorsOf(target).length > 0 || definitionOf(target)?.text.startsWith("async")) return undefined;
  const entries = ["candidate", entryPoint, `Solution().${entryPoint}`];
  const fits =
    args.length === parametersOf(target).length && args.length <= 1 && args.every(({ text }) => entries.includes(text));
  return fits && definitionOf(target)?.type !== "class_definition" && bodyOf(target).length > 0 ? target : undefined;
}

export function outlineOf(root: Node, context: ScriptContext): Outline {
  const names = new Names(root, context);
  const module = namedChildren(root).flatMap(openGuard);
  const python = isPython(context.language);
  let tests = python ? pythonTests(module, names) : [];
  const steps: Step[] = [];

  function add(node: Node, candidate?: string): void {
    const startsTests = tests.length > 0 && (STARTS_RUNNER.test(node.text) || callsTest(node));
    const isSimple = !node.children.some(({ type }) => type === "block");
    const holdsTests = python ? startsTests || handlesTests(node) : javascriptTests(node).length > 0;
    const role = startsTests && isSimple ? "idle" : holdsTests ? "setup" : roleOf(node, names);
    steps.push({ node, role, candidate });
  }

  /** A statement that makes tests, or goes through them, is no check itself. */
  function handlesTests(node: Node): boolean {
    if (definitionOf(node)) return false;
    const mentions = names.mentions(node);
    const makesTests = mentions.some((name) => name === "setattr" || name === "globals") && /["']test/.test(node.text);
    return makesTests || tests.some(({ name }) => mentions.includes(name.split(".")[0] as string));
  }

  /** A call of one of the runner's tests, or of a function that only starts them. */
  function callsTest(node: Node, depth = 0): boolean {
    const { callee = "", args = [] } = callOf(node) ?? {};
    if (!callee || args.length > 0) return false;
    if (tests.some(({ name }) => name === callee.replace("()", ""))) return true;
    const body = depth === 0 ? module.filter((it) => nameOf(it) === callee).flatMap(bodyOf) : [];
    const startsTests = (it: Node): boolean => STARTS_RUNNER.test(it.text) || callsTest(it, 1);
    return body.some(startsTests) && body.every((it) => startsTests(it) || !names.checks(it));
  }

  for (const statement of module) {
    const target = calledOnce(statement, module, names, context.entryPoint);
    // Among several tests each counts once, but a lone one is only a wrapper for its asserts.
    const opens =
      target && names.checks(target) && (isTestFunction(target) ? tests.length <= 1 : !callsTest(statement));
    const [candidate] = opens ? parametersOf(target) : [];
    if (opens) tests = tests.filter(({ node }) => node !== target);
    if (opens && candidate) names.passEntryPoint(candidate, bodyOf(target));
    for (const node of opens ? bodyOf(target) : [statement]) add(node, candidate);
  }
  return { root, names, module, steps, tests };
}

/** The calls of the checking functions that a script defines and leaves for its caller to run, as HumanEval does. */
export function forgottenCalls({ module, names, steps, tests }: Outline): string[] {
  const checksAlready = tests.length > 0 || steps.some(({ node, role }) => role !== "idle" && names.checks(node));
  return module.flatMap((node) => {
    const [name, parameters] = [nameOf(node), parametersOf(node)];
    const isPlainFunction = /function/.test(definitionOf(node)?.type ?? "") && decoratorsOf(node).length === 0;
    if (!isPlainFunction || names.counts.get(name) !== 1 || !names.checks(node)) return [];
    if (parameters.length === 1 && (name === "check" || parameters[0] === "candidate")) return [`${name}(candidate)`];
    const isWanted = !isTestFunction(node) && (!checksAlready || /^(?:test|check)/.test(name));
    return parameters.length === 0 && isWanted ? [`${name}()`] : [];
  });
}
