import { NearmissError } from "../domain/errors.js";
import { isPython } from "../domain/languages/index.js";
import type { Problem } from "../domain/problem.js";
import type { Test } from "../domain/test.js";
import { contains, int, type Kind, toNumber, type View, view } from "../domain/value.js";
import { answerType } from "./answers.js";
import { runSolution } from "./run-solution.js";
import { type Candidate, type PoolSolution, raiseFlag, type Search } from "./search.js";

// A lone reference is not the truth. These are the signs that point at it.

const MAX_EXAMPLES = 12;
/** The jail has no network, and the clock moves on, so an answer that rests on either is no answer. */
const OUTSIDE_WORLD =
  /^\s*(?:import|from) +(?:requests|httpx|aiohttp|socket|smtplib|ftplib|http\.client|urllib\.request|urllib3)\b|\burlopen\(|\bawait fetch\(|\b(?:date|datetime)\.(?:now|today|utcnow)\(|\bnew Date\(\)/m;
const COUNTS = /\b(?:count|counts|how many|number of)\b/i;
const RETURNED_KINDS: Record<string, Kind[]> = {
  int: ["int", "bool"],
  float: ["int", "float"],
  bool: ["bool"],
  str: ["str"],
  list: ["list"],
  dict: ["dict"],
};

const textOf = ({ statement = "", prompt = "" }: Problem): string => `${statement}\n${prompt}`;
const nameOf = ({ entry_point = "" }: Problem): string => entry_point.replace(/\W/g, "");

function numberOf(test: Test): number | undefined {
  if ("script" in test) return undefined;
  if ("args" in test) return toNumber(test.expected);
  return /^\s*-?\d+\s*$/.test(test.output) ? Number(test.output) : undefined;
}

/** The statement's worked examples, as asserts. Decimals are left out, since examples round them. */
function examplesOf(problem: Problem): string[] {
  const call = String.raw`(?:>>> *)?(?:assert +)?(${nameOf(problem)}\(.*?\))`;
  const example = new RegExp(
    String.raw`^[ \t]*${call}(?: *(?:==>?|=>|->|➞|returns) *|[ \t]*\n[ \t]*)([-\d"'[({].*|True|False)$`,
    "gm",
  );
  const found = [...textOf(problem).matchAll(example)].filter(([, , answer = ""]) => !/\d\.\d/.test(answer));
  return [...new Set(found.map(([, asked, answer]) => `assert ${asked} == (${answer}\n)`))].slice(0, MAX_EXAMPLES);
}

/** What follows an example's arrow may be prose and no value, and then the example says nothing. */
async function failsExample(search: Search, reference: PoolSolution, example: { script: string }): Promise<boolean> {
  try {
    const [outcome] = await runSolution(search, reference, [example], { maxTimeouts: 1 });
    return outcome?.status === "failed";
  } catch (error) {
    if (error instanceof NearmissError && error.code === "invalid_input") return false;
    throw error;
  }
}

/** The code by which the references reach the network or the clock, if all of them do. */
function outsideUse({ setup }: Search): string | undefined {
  const uses = setup.references.map(({ program }) => OUTSIDE_WORLD.exec(program.code)?.[0].trim());
  return uses.includes(undefined) ? undefined : uses[0];
}

/** Why none of the first reference's answers can stand on its word alone, if there is such a reason. */
export async function doubtReference(search: Search): Promise<string | undefined> {
  const { problem, references, voting, allowance, ties } = search.setup;
  const [reference] = references;
  const use = outsideUse(search);
  if (use)
    raiseFlag(search, "reference_suspect", `the reference uses the network or the clock (${use}), so nothing is added`);
  const comparable = problem.entry_point && !problem.checker && !ties.allowedBy && !Object.keys(allowance).length;
  if (!reference || references.length > 1 || voting || !comparable || !isPython(reference.program.language))
    return undefined;
  const examples = examplesOf(problem).map((script) => ({ script }));
  const failures = await Promise.all(examples.map((example) => failsExample(search, reference, example)));
  const broken = examples.find((_, at) => failures[at]);
  if (!broken) return undefined;
  const why = `the only reference fails the statement's example \`${broken.script.replace(/^assert |\n/g, "")}\``;
  raiseFlag(search, "reference_suspect", `${why}, so a new test needs other solutions to agree`);
  return why;
}

/** An answer of a type that no given test has hints that the input is outside the problem, which is a doubt like any other. */
function doubtStrangeTypes(problem: Problem, known: Test[], found: Candidate[]): void {
  const types = new Set(known.flatMap((test) => answerType(test) ?? []));
  for (const candidate of found) {
    const type = answerType(candidate.test);
    if (!type || !types.size || types.has(type)) continue;
    const trait = `the answer is ${type}`;
    const { traits, doubts } = candidate.assessment;
    const named = type === "none" && /\b(?:None|null)\b/.test(textOf(problem));
    candidate.assessment = {
      ...candidate.assessment,
      traits: [...traits, trait],
      doubts: { ...doubts, [trait]: named ? 0.2 : 0.65 },
    };
  }
}

/** A statement that promises a small answer rules out the inputs that give a larger one. */
function doubtLargeAnswers(limit: bigint, found: Candidate[]): void {
  const isLarge = (seen: View): boolean => seen.kind === "int" && (seen.value > limit || -seen.value > limit);
  for (const candidate of found) {
    const { test, assessment } = candidate;
    const printed = "output" in test ? (test.output.match(/\b\d+\b/g) ?? []).map((digits) => int(BigInt(digits))) : [];
    if (!contains("expected" in test ? test.expected : printed, isLarge)) continue;
    const trait = `the answer exceeds ${limit}`;
    candidate.assessment = {
      ...assessment,
      traits: [...assessment.traits, trait],
      doubts: { ...assessment.doubts, [trait]: 1 },
    };
  }
}

/** Each sign that an answer is wrong, with its test. A sign that a given test shows means nothing here. */
function signsFor({ setup }: Search, known: Test[]): [string, (test: Test) => boolean][] {
  const text = textOf(setup.problem);
  const code = `${text}\n${setup.references[0]?.program.code}`;
  const hint =
    new RegExp(String.raw`\bdef ${nameOf(setup.problem)}\([^()]*\) *-> *(\w+)(?:\[[^|\n]*\])? *:`).exec(code)?.[1] ??
    "";
  const kinds = Object.hasOwn(RETURNED_KINDS, hint.toLowerCase()) ? RETURNED_KINDS[hint.toLowerCase()] : undefined;
  const counts = COUNTS.test(`${text} ${nameOf(setup.problem).replaceAll("_", " ")}`);

  function breaksHint(test: Test): boolean {
    if (!kinds || !("expected" in test) || (test.expected === null && /\bNone\b/.test(text))) return false;
    return !kinds.includes(Number.isInteger(numberOf(test)) ? "int" : view(test.expected).kind);
  }
  function isNegativeCount(test: Test): boolean {
    const number = numberOf(test) ?? 0;
    return counts && number < 0 && !new RegExp(String.raw`[-−–] ?${-number}\b|\bnegative\b`).test(text);
  }
  const signs: ReturnType<typeof signsFor> = [
    [`its answer is not the ${hint} that the signature promises`, breaksHint],
    ["its answer is a negative count", isNegativeCount],
  ];
  return signs.filter(([, shows]) => !known.some(shows));
}

/** Marks the candidates whose answers need more than one solution's word. */
export function markSuspectAnswers(search: Search, found: Candidate[]): void {
  const known = search.candidates.filter(({ round }) => round === 0).map(({ test }) => test);
  doubtStrangeTypes(search.setup.problem, known, found);
  const limit = search.setup.space?.spec.answer_limit;
  if (limit) doubtLargeAnswers(BigInt(limit), found);
  const signs = signsFor(search, known);
  const outside = outsideUse(search);
  for (const candidate of found) {
    if (outside) candidate.flaw = "outside";
    candidate.suspect = search.setup.suspect ?? signs.find(([, shows]) => shows(candidate.test))?.[0];
  }
}
