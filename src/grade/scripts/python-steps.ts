import { factsOf, parametersOf } from "./facts.js";
import { bodySteps, forgottenCall, indentAt, isPlainCall, type Step, type Wrapper } from "./steps.js";
import { callOf, fieldOf, type Syntax, unwrap } from "./tree.js";

const MAIN_GUARD = /^__name__ *== *['"]__main__['"]$/;
const RUNNER_CALL =
  /^(?:assert |(?:sys\.)?exit\(|raise SystemExit\()?(?:unittest|pytest|__import__\("pytest"\))\.main\(/;
const METHOD_RUN = /^(\w+)(?:\("\w+"\)\.debug|\(\)\.test\w*|\.setUpClass)\(\)$/;
const RUNNER_WORDS = ["TextTestRunner", "TestLoader", "TestSuite", "makeSuite", "defaultTestLoader"];
const NOT_RUN = /^@[\w.]*\b(?:skip\w*|xfail|expectedFailure)\b/;
const HOOK = /^(?:setup|teardown)(?:_(?:function|module|method|class))?$/;

interface Script {
  source: string;
  /** Names that the module defines, so that a parameter can be told from a fixture. */
  defined: Set<string>;
  /** Some fixture or hook applies to every test. */
  hooked: boolean;
}

interface TestClass {
  node: Syntax;
  /** All of its body but the tests. */
  members: Syntax[];
  /** The statements of its bases in the script, nearest first. */
  inherited: Syntax[];
  unittest: boolean;
}

function definitionOf(node: Syntax): Syntax {
  return fieldOf(node, "definition") ?? node;
}

function nameOf(node: Syntax): string {
  return fieldOf(definitionOf(node), "name")?.text ?? "";
}

function bodyOf(node: Syntax): Syntax[] {
  return fieldOf(definitionOf(node), "body")?.parts ?? [];
}

function decoratorsOf(node: Syntax): Syntax[] {
  return node.parts.filter((part) => part.type === "decorator");
}

function isFunction(node: Syntax): boolean {
  return definitionOf(node).type === "function_definition";
}

function isHook(node: Syntax): boolean {
  return isFunction(node) && (HOOK.test(nameOf(node)) || decoratorsOf(node).some((it) => it.text.includes("autouse")));
}

function isTest(node: Syntax): boolean {
  const fixture = decoratorsOf(node).some((it) => /^@[\w.]*fixture/.test(it.text));
  return isFunction(node) && nameOf(node).startsWith("test") && !fixture;
}

/** A definition's decorators and first line, up to its colon. */
function headerOf(node: Syntax): string {
  const colon = definitionOf(node).tokens.findLast((token) => token.type === ":");
  return node.text.slice(0, (colon?.start ?? 0) + 1 - node.start);
}

function kindOf(node: Syntax): Step["kind"] {
  const inner = unwrap(node) as Syntax;
  if (node.type.includes("import")) return "import";
  if (node.type.endsWith("_definition") || fieldOf(inner, "right")?.type === "lambda") return "define";
  if (inner.type === "assignment") return "assign";
  const idle = /^(?:pass_statement|string|identifier|ellipsis)$/.test(inner.type);
  return idle || callOf(node)?.callee === "print" ? "noise" : "other";
}

function stepOf(node: Syntax, owner?: Wrapper): Step {
  const kind = kindOf(node);
  const fromSolution = kind === "import" && /^(?:from|import) +\.?solution\b/.test(node.text);
  const ambient = isHook(node) || (kind === "import" && /\*$|^from __future__/.test(node.text));
  return { node, facts: factsOf(node), kind, owner, fromSolution, ambient };
}

/** The header once for each row of a lone `parametrize` list. */
function headersByRow(node: Syntax): string[] {
  const header = headerOf(node);
  const marks = decoratorsOf(node).flatMap((decorator) => callOf(decorator.parts[0]) ?? []);
  const [mark, ...others] = marks.filter(({ callee }) => callee.endsWith("parametrize"));
  const rows = mark?.args.length === 2 && others.length === 0 ? mark.args[1] : undefined;
  if (rows?.type !== "list" || rows.parts.some((row) => row.type === "list_splat")) return [header];
  const [from, to] = [rows.start - node.start, rows.start - node.start + rows.text.length];
  const kept = rows.parts.filter((row) => !/\bmarks *=.*\b(?:skip|xfail)/.test(row.text));
  return kept.map((row) => `${header.slice(0, from)}[${row.text}]${header.slice(to)}`);
}

function methodCall(name: string, parent: TestClass): string | undefined {
  const className = nameOf(parent.node);
  const members = [...parent.members, ...parent.inherited];
  if (!parent.unittest) return members.some(isHook) ? undefined : `${className}().${name}()`;
  const setUp = members.some((member) => nameOf(member) === "setUpClass") ? `${className}.setUpClass()\n` : "";
  return `${setUp}${className}("${name}").debug()`;
}

/** The steps of a test function or method. `given` is the script's own call of it. */
function testSteps(node: Syntax, script: Script, parent?: TestClass, given?: string): Step[] {
  const decorators = [...decoratorsOf(node), ...(parent ? decoratorsOf(parent.node) : [])];
  const body = bodyOf(node);
  if (!body[0] || decorators.some((decorator) => NOT_RUN.test(decorator.text))) return [];
  const parameters = parametersOf(definitionOf(node));
  const isAsync = definitionOf(node).text.startsWith("async");
  const marked = script.hooked || isAsync || decorators.some((decorator) => /^@(?:pytest|mark)\b/.test(decorator.text));
  const fixtures = parameters.length > 1 && !decorators.some((decorator) => decorator.text.includes("patch"));
  let call = given;
  if (parent?.unittest || (parent && !marked && !fixtures)) call = methodCall(nameOf(node), parent);
  else if (!parent && !marked) call ??= forgottenCall(nameOf(node), parameters);
  const bases = fieldOf(parent && definitionOf(parent.node), "superclasses");
  const facts = factsOf(...decorators, ...(bases ? [bases] : []), ...(parent?.members ?? []));
  for (const name of parameters) facts.words.add(name);
  for (const name of parameters) if (!call && script.defined.has(name)) facts.reads.add(name);
  facts.binds = new Set(parameters);
  const candidate = call && !parent ? parameters[0] : undefined;
  const own = parent ? (indentAt(node, script.source) ?? "    ") : "";
  const indent = indentAt(body[0], script.source) ?? `${own}    `;
  const above = parent ? [headerOf(parent.node), ...parent.members.map((member) => own + member.text)] : [];
  const plain = call !== undefined && decorators.length === 0 && !parent?.members.some(isFunction);
  return headersByRow(node).flatMap((line) => {
    const header = [...above, own + line].join("\n");
    return bodySteps(body, { header, footer: "", indent, call, scope: { facts, candidate }, plain }, stepOf);
  });
}

function testClassesOf(statements: Syntax[]): Map<string, TestClass> {
  const classes = new Map<string, TestClass>();
  const bodies = new Map<string, Syntax[]>();
  for (const node of statements.filter((it) => definitionOf(it).type === "class_definition")) {
    const bases = fieldOf(definitionOf(node), "superclasses")?.parts ?? [];
    const unittest = bases.some(({ text }) => text.endsWith("TestCase") || classes.get(text)?.unittest);
    const members = bodyOf(node).filter((member) => !isTest(member) && kindOf(member) !== "noise");
    const inherited = [...new Set(bases.flatMap(({ text }) => bodies.get(text) ?? []))];
    bodies.set(nameOf(node), [...bodyOf(node), ...inherited]);
    if (unittest || nameOf(node).startsWith("Test")) classes.set(nameOf(node), { node, members, inherited, unittest });
  }
  return classes;
}

/** A class's tests, with those that it inherits and does not override. */
function testsOf({ node, inherited }: TestClass): Syntax[] {
  const nearest = new Map(inherited.toReversed().map((member) => [nameOf(member), member]));
  for (const member of bodyOf(node)) nearest.delete(nameOf(member));
  return [...bodyOf(node), ...nearest.values()].filter(isTest);
}

/** A test that was split off ends by running one method, though its bases may hold others. */
function methodSteps(classes: TestClass[], script: Script): Step[] {
  const all = classes.flatMap((parent) => testsOf(parent).map((test) => ({ parent, test })));
  const runs = script.source.split("\n").filter((line) => METHOD_RUN.test(line) && !line.endsWith(".setUpClass()"));
  const isSplitOff = runs.length === 1 && classes.some(({ inherited }) => inherited.length > 0);
  const named = all.filter(({ parent, test }) => methodCall(nameOf(test), parent)?.split("\n").at(-1) === runs[0]);
  return (isSplitOff && named.length > 0 ? named : all).flatMap(({ parent, test }) => testSteps(test, script, parent));
}

function openGuard(node: Syntax, source: string): Step[] {
  const body = fieldOf(node, "consequence")?.parts ?? [];
  const guards = MAIN_GUARD.test(fieldOf(node, "condition")?.text ?? "") && !fieldOf(node, "alternative");
  if (!guards || !body[0]) return [stepOf(node)];
  const owner = {
    header: headerOf(node),
    footer: "",
    indent: indentAt(body[0], source) ?? "    ",
    call: "",
    plain: true,
  };
  return body.map((statement) => stepOf(statement, owner));
}

/** Drops what starts a test runner, which would report a failure without raising it. */
function withoutRunners(steps: Step[], classes: Map<string, TestClass>): Step[] {
  const runners = new Set<string>();
  return steps.filter(({ node, facts, kind }) => {
    if (kind === "import" || kind === "define") return true;
    const runs =
      RUNNER_CALL.test(node.text) ||
      classes.has(METHOD_RUN.exec(node.text)?.[1] ?? "") ||
      RUNNER_WORDS.some((word) => facts.words.has(word)) ||
      [...runners].some((name) => facts.reads.has(name));
    if (runs) for (const name of facts.binds) runners.add(name);
    return !runs;
  });
}

/** A Python script's statements, with each test function opened where it is called, or else at the end. */
export function pythonSteps(root: Syntax, source: string, entryPoint?: string): Step[] {
  const classes = testClassesOf(root.parts);
  const opened = root.parts.flatMap((node) => openGuard(node, source));
  const module = withoutRunners(opened, classes);
  const script = { source, defined: new Set(root.parts.map(nameOf)), hooked: root.parts.some(isHook) };
  const named = new Set(module.flatMap((step) => [...step.facts.reads]));
  const tests = module.filter(({ node, facts, owner }) => !owner && isFunction(node) && (facts.checks || isTest(node)));
  const byName = new Map(tests.map(({ node }) => [nameOf(node), node]));
  const steps = module.flatMap((step) => {
    const test = byName.get(callOf(step.node)?.callee ?? "");
    const runs = test && isPlainCall(step.node, parametersOf(definitionOf(test)), entryPoint);
    return runs ? testSteps(test, script, undefined, step.node.text) : [step];
  });
  const forgotten = tests.filter(({ node }) => {
    const callable = decoratorsOf(node).length === 0 && forgottenCall(nameOf(node), parametersOf(node));
    return !named.has(nameOf(node)) && !isHook(node) && (isTest(node) || callable);
  });
  return steps.concat(
    forgotten.flatMap(({ node }) => testSteps(node, script)),
    methodSteps([...classes.values()], script),
  );
}
