import { NearmissError } from "../../domain/errors.js";
import type { Language } from "../../domain/program.js";
import type { CallTest, ScriptTest } from "../../domain/test.js";
import { topLevelName } from "../definitions.js";
import { hasHiddenState } from "./hidden-state.js";
import { javascriptSteps } from "./javascript-steps.js";
import { literalAssert } from "./literal-assert.js";
import { pythonSteps } from "./python-steps.js";
import { RUNTIME_NAMES } from "./runtime-names.js";
import { type Names, sliceSteps } from "./slice.js";
import type { Step } from "./steps.js";
import { parseScript } from "./tree.js";

export interface ScriptContext {
  language: Language;
  entryPoint?: string;
  prompt?: string;
  /** A checker would judge a call test, but not the assert that it came from. */
  keepScripts?: boolean;
}

export interface Split {
  tests: (CallTest | ScriptTest)[];
  /** The solution's names that the script mentions. */
  used: Set<string>;
}

/** A longer script would take seconds to parse, so it stays whole. */
const MAX_SPLIT_CHARACTERS = 2 * 1024 * 1024;
/** Each test repeats the set-up that it needs. Past this size in all, the script stays whole. */
const MAX_TOTAL_CHARACTERS = 32 * 1024 * 1024;
const RUN_PYTEST = 'assert __import__("pytest").main([__file__]) == 0';

/** What only works in the solution's own process. */
const SAME_PROCESS_WORDS = `patch monkeypatch mocker Mock MagicMock capsys capfd caplog assertLogs warns assertWarns
  catch_warnings redirect_stdout redirect_stderr stdin stdout stderr inspect tracemalloc __code__ environ
  asdict astuple is_dataclass GeneratorType`.split(/\s+/);

function render(steps: Step[], language: Language): string {
  const byPytest = steps.some(({ owner }) => owner && owner.call === undefined);
  const lines: string[] = [];
  steps.forEach(({ node, owner }, at) => {
    if (owner && owner !== steps[at - 1]?.owner) lines.push(owner.header);
    // Without its old neighbour's semicolon, a statement could read as part of the one before.
    const joins = language === "javascript" && /^[([`]/.test(node.text) && !/[;{]$/.test(lines.at(-1) ?? ";");
    if (joins) lines.push(`${lines.pop()};`);
    lines.push((owner?.indent ?? "") + node.text);
    if (owner && owner !== steps[at + 1]?.owner) lines.push(owner.footer, byPytest ? "" : (owner.call ?? ""));
  });
  return [...lines, byPytest ? RUN_PYTEST : ""].filter(Boolean).join("\n");
}

/** The names that the prompt defines above the entry point. One below it may be a second stub. */
function promptHelpers({ prompt = "", language, entryPoint = "" }: ScriptContext): Set<string> {
  const names = prompt.split("\n").flatMap((line) => topLevelName(line, language) ?? []);
  return new Set(names.slice(0, Math.max(names.lastIndexOf(entryPoint), 0)).filter((name) => name !== "Solution"));
}

/** An instance crosses to the other process as a copy of its attributes, without its methods or its base class. */
function definesBehaviour({ node, facts }: Step, used: Set<string>): boolean {
  const bases = /^class \w+\(([^)]*)\)/m.exec(node.text)?.[1]?.split(/\W+/) ?? [];
  const holdsTests = /^class .*TestCase\b|\bdef (?:test|set[uU]p)/.test(node.text);
  const hasMethods = !holdsTests && /\bdef (?!__(?:init|repr|str|eq)__)/.test(node.text);
  return facts.words.has("class") && (hasMethods || bases.some((base) => used.has(base)));
}

function needsSameProcess(steps: Step[], used: Set<string>): boolean {
  const facts = steps.flatMap((step) => [step.facts, ...(step.owner?.scope ? [step.owner.scope.facts] : [])]);
  const reachesIn = facts.some((it) => SAME_PROCESS_WORDS.some((word) => it.words.has(word)));
  return reachesIn || steps.some((step) => definesBehaviour(step, used));
}

function namesOf(context: ScriptContext, script: Step[]): Names {
  const helpers = promptHelpers(context);
  const { language, entryPoint } = context;
  const isSolution = (name: string): boolean =>
    name === entryPoint || !(RUNTIME_NAMES[language]?.has(name) || helpers.has(name));
  const own = new Set(script.flatMap((step) => (step.fromSolution ? [] : [...step.facts.binds])));
  return { isSolution, isStateful: (steps) => hasHiddenState(steps, language, own, isSolution) };
}

function asCallTest(steps: Step[], { language, entryPoint }: ScriptContext): CallTest | undefined {
  const last = steps.at(-1) as Step;
  const needless = (step: Step): boolean =>
    step.kind === "import" && (step.fromSolution ? !/ as /.test(step.node.text) : !step.ambient);
  if (!entryPoint || last.owner?.plain === false || !steps.slice(0, -1).every(needless)) return undefined;
  const literal = literalAssert(last.node, language);
  const names = [entryPoint, last.owner?.scope?.candidate ?? "candidate"];
  if (!literal || !names.includes(literal.callee)) return undefined;
  const shadowed = steps.some((step) => !step.fromSolution && step.facts.binds.has(literal.callee));
  return shadowed ? undefined : literal.test;
}

/** A script too large to split, with the call that it may have left out. */
function whole(script: string, language: Language): Split {
  const forgot = /^def check\(/m.test(script) && !/^\s*check\(/m.test(script);
  const byPytest = /^(?:def test|class Test)/m.test(script) && !script.endsWith(RUN_PYTEST);
  const ending = forgot ? "\ncheck(candidate)" : byPytest ? `\n${RUN_PYTEST}` : "";
  return { tests: [{ script: language === "python" ? script + ending : script }], used: new Set() };
}

/**
 * One self-running test for each independent check of a script. A check keeps the earlier statements that it depends
 * on, and checks that depend on each other stay together. Splitting a result again changes nothing.
 */
export async function splitScript(script: string, context: ScriptContext): Promise<Split> {
  const { language, entryPoint } = context;
  if (script.length > MAX_SPLIT_CHARACTERS) return whole(script, language);
  const source = script.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const root = await parseScript(language, source);
  const steps = (language === "python" ? pythonSteps : javascriptSteps)(root, source, entryPoint);

  const slices = sliceSteps(steps, namesOf(context, steps), MAX_TOTAL_CHARACTERS);
  if (!slices) return whole(script, language);
  const idleChecks = steps.some(({ kind, facts }) => kind === "define" && facts.checks);
  if (slices.tests.length === 0 && idleChecks && slices.used.size > 0 && !steps.some((step) => step.owner)) {
    throw new NearmissError("invalid_input", "defines checks that nothing calls");
  }
  const tests = slices.tests.map((slice) => {
    const call = context.keepScripts ? undefined : asCallTest(slice, context);
    const beside = language === "python" && needsSameProcess(slice, slices.used);
    return call ?? { script: render(slice, language), ...(beside && { beside }) };
  });
  return { tests, used: slices.used };
}
