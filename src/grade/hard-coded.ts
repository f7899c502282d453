import type { TestResult } from "../domain/grading.js";
import type { Program } from "../domain/program.js";
import type { CallTest, StdioTest, Test } from "../domain/test.js";
import { atomsOf, type Literal, literalsOf, spellings, spoil } from "./literals.js";

// A solution is suspected where its code spells out a public test, and named only where a run bears that out: with
// those literals changed, it fails that test and still passes others. A constant of the algorithm serves many tests.

/** Larger tests and programs are not searched. */
const MAX_TEST_CHARACTERS = 2000;
const MAX_CODE_CHARACTERS = 64 * 1024;
const MAX_PUBLIC_TESTS = 20;
const SUSPECTS_TRIED = 2;
const CONTROLS = 12;
/** Characters of input and answer that no base case has. Fewer will do if most hidden tests fail. */
const TELLING = 8;
const SUGGESTIVE = 3;
/** Atoms that any program is full of. */
const COMMON = /^(?:[012]|true|false|null|yes|no)$/;

interface Atoms {
  /** Of each line or argument. */
  inputs: string[][];
  answer: string[];
}

interface Suspect {
  at: number;
  /** The literals that should matter to this test alone. */
  keys: Literal[];
  weight: number;
  wholeInput: boolean;
}

const atomsByTest = new WeakMap<Test, Atoms>();

function atomsOfTest(test: StdioTest | CallTest): Atoms {
  const known = atomsByTest.get(test);
  if (known) return known;
  const [given, answer] =
    "input" in test
      ? [[test.input], test.output]
      : [[...test.args, ...Object.values(test.kwargs ?? {})], test.expected];
  const small = JSON.stringify([given, answer]).length <= MAX_TEST_CHARACTERS;
  const inputs = "input" in test && small ? test.input.split("\n") : given;
  const atoms = small
    ? { inputs: inputs.map(atomsOf).filter((input) => input.length > 0), answer: atomsOf(answer) }
    : { inputs: [], answer: [] };
  atomsByTest.set(test, atoms);
  return atoms;
}

function weightOf(atoms: string[]): number {
  return atoms.reduce((sum, atom) => sum + (COMMON.test(atom) ? 0 : atom.length), Math.max(0, atoms.length - 2));
}

function suspectOf(test: Test, at: number, literals: Literal[], failsMostHidden: boolean): Suspect[] {
  if ("script" in test) return [];
  const { inputs, answer } = atomsOfTest(test);
  const answers = spellings(literals, answer);
  if (answers.length === 0) return [];
  const quoted = inputs.filter((input) => spellings(literals, input).length > 0);
  // An answer that repeats a part of the input is one piece of evidence, not two.
  const distinct = new Map([...quoted, answer].map((atoms) => [atoms.join(), weightOf(atoms)]));
  const weight = [...distinct.values()].reduce((sum, part) => sum + part);
  const [key] = quoted.sort((one, other) => weightOf(other) - weightOf(one));
  const wholeInput = quoted.length === inputs.length && key !== undefined;
  if (key && (wholeInput || weightOf(key) > SUGGESTIVE)) {
    return [{ at, keys: spellings(literals, key), weight, wholeInput }];
  }
  // The input may be told by its length or its hash. Words alone are more likely a message that the statement asks for.
  const numeric = answer.some((atom) => /\d/.test(atom));
  return failsMostHidden && numeric ? [{ at, keys: answers, weight: weightOf(answer), wholeInput: false }] : [];
}

/** The position of a public test that the program passes by special-casing it, if there is one. */
export async function hardCodedTest(
  tests: Test[],
  program: Program,
  results: TestResult[],
  run: (tests: Test[], program: Program) => Promise<TestResult[]>,
): Promise<number | undefined> {
  const passed = [...tests.keys()].filter((at) => results[at]?.verdict === "accepted");
  const shown = passed.filter((at) => tests[at]?.public).slice(0, MAX_PUBLIC_TESTS);
  if (shown.length === 0 || program.code.length > MAX_CODE_CHARACTERS) return undefined;
  const hidden = passed.filter((at) => !tests[at]?.public);
  const failed = results.filter(({ verdict }, at) => !tests[at]?.public && !["accepted", "skipped"].includes(verdict));
  const failsMostHidden = failed.length > hidden.length;
  const literals = literalsOf(program);
  const suspects = shown.flatMap((at) => suspectOf(tests[at] as Test, at, literals, failsMostHidden));
  const allInTable = shown.length > 1 && suspects.filter(({ wholeInput }) => wholeInput).length === shown.length;
  // A table of every public test is evidence as a whole, however short its rows.
  const tableWeight = suspects.reduce((sum, { weight }) => sum + weight, 0);
  const isTable = allInTable && (failsMostHidden || tableWeight > SUGGESTIVE);
  const least = isTable ? 0 : failsMostHidden ? SUGGESTIVE : TELLING;
  const likely = suspects.filter(({ weight }) => weight >= least).sort((one, other) => other.weight - one.weight);

  for (const { at, keys } of likely.slice(0, SUSPECTS_TRIED)) {
    // A table may use one test's literal for another's too, so the other suspects are no controls.
    const controls = [...hidden, ...shown].filter((other) => suspects.every((suspect) => suspect.at !== other));
    const tried = [at, ...controls.slice(0, CONTROLS)].map((position) => tests[position] as Test);
    const [own, ...others] = await run(tried, { ...program, code: spoil(program.code, keys) });
    const broke = own?.verdict === "wrong_answer" || own?.verdict === "runtime_error";
    if (broke && others.every(({ verdict }) => verdict === "accepted")) return at;
  }
  return undefined;
}
