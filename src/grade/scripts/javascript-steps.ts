import { factsOf, noFacts, parametersOf } from "./facts.js";
import { bodySteps, forgottenCall, indentAt, isPlainCall, type Step, type Wrapper } from "./steps.js";
import { callOf, fieldOf, type Syntax, unwrap } from "./tree.js";

const FUNCTIONS = /^(?:arrow_function|function_expression|function_declaration)$/;

function declaredValue(node: Syntax): Syntax | undefined {
  const declares = node.type === "lexical_declaration" || node.type === "variable_declaration";
  return declares && node.parts.length === 1 ? fieldOf(node.parts[0], "value") : undefined;
}

function functionOf(node: Syntax): Syntax | undefined {
  return [node, declaredValue(node)].find((it) => it && FUNCTIONS.test(it.type));
}

function kindOf(node: Syntax): Step["kind"] {
  if (node.type === "import_statement" || declaredValue(node)?.text.startsWith("require(")) return "import";
  if (functionOf(node) || /^(?:class|generator_function)_declaration$/.test(node.type)) return "define";
  if (node.type.endsWith("_declaration") || unwrap(node)?.type === "assignment_expression") return "assign";
  const idle = node.type === "empty_statement" || unwrap(node)?.type === "string";
  return idle || callOf(node)?.callee === "console.log" ? "noise" : "other";
}

function stepOf(node: Syntax, owner?: Wrapper): Step {
  const kind = kindOf(node);
  return { node, facts: factsOf(node), kind, owner, fromSolution: kind === "import" && /["']\./.test(node.text) };
}

function hoisted(statements: Syntax[]): Syntax[] {
  const rank = (node: Syntax): number => (node.type === "function_declaration" ? 0 : 1);
  return statements.toSorted((left, right) => rank(left) - rank(right));
}

function testSteps(node: Syntax, source: string, call: string): Step[] {
  const definition = functionOf(node) as Syntax;
  const block = fieldOf(definition, "body");
  if (block?.type !== "statement_block" || !block.parts[0]) return [];
  const parameters = parametersOf(definition);
  const owner = {
    header: node.text.slice(0, block.start + 1 - node.start),
    footer: "}",
    indent: indentAt(block.parts[0], source) ?? "  ",
    call,
    scope: { facts: { ...noFacts(), binds: new Set(parameters) }, candidate: parameters[0] },
    plain: true,
  };
  return bodySteps(hoisted(block.parts), owner, stepOf);
}

/** A JavaScript script's statements, with each test function opened where it is called, or else at the end. */
export function javascriptSteps(root: Syntax, source: string, entryPoint?: string): Step[] {
  const module = hoisted(root.parts).map((node) => stepOf(node));
  const uses = new Map<string, number>();
  for (const name of module.flatMap((step) => [...step.facts.reads])) uses.set(name, (uses.get(name) ?? 0) + 1);
  const tests = new Map<string, { node: Syntax; parameters: string[] }>();
  for (const { node, facts } of module) {
    const definition = functionOf(node);
    const [name = ""] = facts.binds;
    if (!definition || !facts.checks || fieldOf(definition, "body")?.type !== "statement_block") continue;
    // Opening a function that is also used elsewhere would declare it twice.
    if ((uses.get(name) ?? 0) <= 1) tests.set(name, { node, parameters: parametersOf(definition) });
  }
  const steps = module.flatMap((step) => {
    const test = tests.get(callOf(step.node)?.callee ?? "");
    const runs = test && isPlainCall(step.node, test.parameters, entryPoint);
    return runs ? testSteps(test.node, source, step.node.text) : [step];
  });
  const forgotten = [...tests].flatMap(([name, { node, parameters }]) => {
    const call = uses.has(name) ? undefined : forgottenCall(name, parameters);
    return call ? testSteps(node, source, call) : [];
  });
  return steps.concat(forgotten);
}
