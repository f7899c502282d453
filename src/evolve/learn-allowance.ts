import { isPython } from "../domain/languages/index.js";
import type { Problem } from "../domain/problem.js";
import { pythonLiteral } from "../domain/python-literal.js";
import type { Allowance, Test } from "../domain/test.js";
import { contains, float, sequence, toNumber, type Value, view } from "../domain/value.js";
import { caseOf } from "../grade/judge.js";
import { poolSolution } from "./pool.js";
import { quickly, runSolution } from "./run-solution.js";
import type { Search } from "./search.js";
import { recordCalls } from "./seeds.js";
import { allowsAnyOrder } from "./several-answers.js";

// A new test must be no stricter than the problem. How strict a script is shows when it is given altered answers.

const MAX_SCRIPTS = 5;
const TOLERANCES = [0.1, 0.01, 1e-3, 1e-4, 1e-5];
/** Just over a tenth of a tolerance, so that a script with the next smaller one refuses it. */
const NUDGE = 0.11;

type Alter = (answer: Value) => Value;

/** A given script, with the reference's answers to its calls. */
interface Script {
  parts: Test[];
  answers: Value[];
}

function withItems(value: Value, change: (items: Value[]) => Value[]): Value {
  const seen = view(value);
  return seen.kind === "list" || seen.kind === "tuple" ? sequence(seen.kind, change(seen.items)) : value;
}

function withLeaves(value: Value, change: Alter): Value {
  const seen = view(value);
  if (seen.kind === "dict") return { $dict: seen.entries.map(([key, item]) => [key, withLeaves(item, change)]) };
  if (!("items" in seen)) return change(value);
  const items = seen.items.map((item) => withLeaves(item, change));
  return sequence(seen.kind, items);
}

const reversed: Alter = (value) => withItems(value, (items) => items.toReversed());

const ALTERATIONS = {
  any_order: (value) => (typeof value === "string" ? [...value].reverse().join("") : reversed(value)),
  any_inner_order: (value) => withItems(value, (items) => items.map(reversed)),
  repeats: (value) => withItems(value, (items) => [...items, ...items.slice(-1)]),
  truthy: (value) => (typeof value === "boolean" ? (value ? "yes" : null) : value),
} satisfies Partial<Record<keyof Allowance, Alter>>;

/** An answer of the same shape that is plainly wrong. */
const spoiled: Alter = (answer) =>
  withLeaves(answer, (leaf) => {
    if (typeof leaf === "boolean") return !leaf;
    return typeof leaf === "string" ? leaf.replace(/^.?/su, "\u00a7") : 2 * Math.abs(toNumber(leaf) ?? 0) + 7;
  });

const hasFloat = (value: Value): boolean => contains(value, ({ kind }) => kind === "float");

function nudged(step: number): Alter {
  return (answer) =>
    withLeaves(answer, (leaf) => {
      const seen = view(leaf);
      return seen.kind === "float" ? float(seen.value + step * Math.min(1, Math.abs(seen.value))) : leaf;
    });
}

const changes = (alter: Alter, answer: Value): boolean => pythonLiteral(alter(answer)) !== pythonLiteral(answer);

/** A solution that gives these answers in turn, whatever it is asked. */
function replaying({ language, entry_point: name }: Problem, answers: Value[]): string {
  if (!isPython(language))
    return `const _answers = ${JSON.stringify(answers)};\nfunction ${name}() { return _answers.shift(); }`;
  const reply = `def ${name}(*args, **kwargs): return next(_answers)`;
  return `_answers = iter(${pythonLiteral(answers)})\n${reply}\nclass Solution:\n    ${reply}\n`;
}

async function accepts(search: Search, { parts, answers }: Script, alter: Alter): Promise<boolean> {
  const { problem } = search.setup;
  const code = replaying(problem, answers.map(alter));
  const standIn = poolSolution(search, { language: problem.language ?? "python", code });
  const outcomes = await runSolution(search, standIn, parts.map(caseOf), { maxTimeouts: 1 });
  return outcomes.every(({ status }) => status === "ok");
}

async function keepIf<Item>(items: Item[], holds: (item: Item) => Promise<boolean>): Promise<Item[]> {
  const held = await Promise.all(items.map(holds));
  return items.filter((_, at) => held[at]);
}

/** The given scripts with the longest answers, as those can be altered most. */
async function scriptsOf(search: Search): Promise<Script[]> {
  const { problem, references, fuel } = search.setup;
  const recorded = (await recordCalls(search, problem.tests)).slice(0, 8 * MAX_SCRIPTS);
  const cases = recorded.flatMap(({ calls }) => calls);
  const outcomes = references[0] ? await runSolution(search, references[0], cases, quickly(10 * fuel, 3)) : [];
  const scripts = recorded.flatMap(({ parts, calls }): Script[] => {
    const answers = outcomes.splice(0, calls.length).map(({ value }) => value);
    return answers.length > 0 && answers.every((answer) => answer !== undefined) ? [{ parts, answers }] : [];
  });
  const size = ({ answers }: Script): number => JSON.stringify(answers).length;
  return scripts.sort((a, b) => size(b) - size(a)).slice(0, MAX_SCRIPTS);
}

async function toleranceOf(search: Search, script: Script): Promise<number[]> {
  for (const tolerance of script.answers.some(hasFloat) ? TOLERANCES : []) {
    // A script that rounds may allow a step one way only.
    for (const sign of [1, -1]) if (await accepts(search, script, nudged(sign * NUDGE * tolerance))) return [tolerance];
  }
  return [];
}

/** The statement's "any order" may also cover the inner lists, unless their order is all that tells some of them apart. */
function statedOrder({ statement }: Problem, answers: Value[]): Allowance {
  const lists = answers.map(view).flatMap((seen) => ("items" in seen ? [seen.items] : []));
  if (!lists.length || !allowsAnyOrder(statement)) return {};
  const distinct = (items: Value[]): number => new Set(items.map(pythonLiteral)).size;
  const sorted = (item: Value): Value => withItems(item, (inner) => inner.map(pythonLiteral).sort());
  const nested = lists.flat().some((item) => "items" in view(item));
  const telling = lists.some((items) => distinct(items.map(sorted)) < distinct(items));
  return { any_order: true, ...(nested && !telling && { any_inner_order: true }) };
}

/** In what a right answer may differ from the reference's, by the statement and by the given scripts. */
export async function learnAllowance(search: Search): Promise<Allowance> {
  const { problem } = search.setup;
  if (problem.checker) return {};
  const exact = problem.tests.flatMap((test) => ("expected" in test ? [test.expected] : []));
  const all = await scriptsOf(search);
  const allowance = statedOrder(problem, [...exact, ...all.flatMap(({ answers }) => answers)]);
  const alterable = (answer: Value): boolean =>
    hasFloat(answer) || Object.values(ALTERATIONS).some((alter) => changes(alter, answer));
  // A script that takes a wrong answer checks something else, and says nothing of how answers compare.
  const scripts = await keepIf(
    all.filter(({ answers }) => answers.some(alterable)),
    async (script) => !(await accepts(search, script, spoiled)),
  );
  for (const [name, alter] of Object.entries(ALTERATIONS) as [keyof typeof ALTERATIONS, Alter][]) {
    const altered = scripts.filter(({ answers }) => answers.some((answer) => changes(alter, answer)));
    const lenient = (await keepIf(altered, (script) => accepts(search, script, alter))).length;
    const strict = altered.length - lenient + exact.filter((answer) => changes(alter, answer)).length;
    if (lenient > 0 && lenient >= strict) allowance[name] = true;
  }
  const tolerances = (await Promise.all(scripts.map((script) => toleranceOf(search, script)))).flat();
  const tolerance = tolerances.sort((a, b) => a - b)[tolerances.length >> 1];
  return tolerance ? { ...allowance, tolerance } : allowance;
}
