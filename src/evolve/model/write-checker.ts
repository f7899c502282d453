import { isStdio } from "../../domain/problem.js";
import { type Program, type Solution, solutionId } from "../../domain/program.js";
import { pythonLiteral } from "../../domain/python-literal.js";
import { type Input, inputOf, type Test } from "../../domain/test.js";
import { toNumber, type Value } from "../../domain/value.js";
import { sameOutput } from "../../grade/compare-output.js";
import { sameValue } from "../../grade/compare-values.js";
import { type Answer, runChecker } from "../../grade/helper-programs.js";
import { cut } from "../answers.js";
import { poolSolution } from "../pool.js";
import { runOptions, runSolution } from "../run-solution.js";
import type { Search } from "../search.js";
import { writeHelper } from "./ask-until-sound.js";
import type { Consultation } from "./consultation.js";
import { examplesOf, quoted } from "./describe.js";
import { legalInputs } from "./legal-inputs.js";
import { member, readJson } from "./read-reply.js";
import { builtSample, freshInputs, generatedSample } from "./sample-inputs.js";
import { alteredAnswers, plainlyWrongAnswers } from "./wrong-answers.js";

const MAX_SOLUTIONS = 5;
const MAX_INPUTS = 60;
/** An altered answer may still be right, but a checker that looks only at the form refuses almost none. */
const LEAST_REFUSED = 1 / 4;

function ownAnswer(test: Test): Answer[] {
  if ("script" in test) return [];
  const expected = "input" in test ? test.output : test.expected;
  return [{ test: inputOf(test), output: expected, expected }];
}

function differs({ test, output, expected }: Answer): boolean {
  return "input" in test ? !sameOutput(String(output), String(expected), undefined) : !sameValue(output, expected, {});
}

function told({ test, output, expected }: Answer): string {
  return `the output ${cut(pythonLiteral(output))} for the input ${quoted(test)} (expected: ${cut(pythonLiteral(expected))})`;
}

/** For each input, the answers of the solutions with this label. */
async function outputsOn(search: Search, inputs: Input[], label: Solution["label"]): Promise<Value[][]> {
  const solutions = search.setup.problem.solutions.filter(
    (one) => one.label === label && !search.setup.heldOut.includes(solutionId(one)),
  );
  const rows = await Promise.all(
    solutions
      .slice(0, MAX_SOLUTIONS)
      .map((one) => runSolution(search, poolSolution(search, one), inputs, { maxTimeouts: 1 })),
  );
  return inputs.map((_, at) =>
    rows.flatMap((row) => {
      const outcome = row[at];
      return outcome?.status === "ok"
        ? [isStdio(search.setup.problem) ? (outcome.stdout ?? "") : (outcome.value ?? null)]
        : [];
    }),
  );
}

/** The tests' own answers and the references', and what other solutions say to the same inputs. */
async function gatherAnswers(search: Search): Promise<{ right: Answer[]; others: Answer[] }> {
  const own = search.setup.problem.tests.flatMap(ownAnswer).slice(0, MAX_INPUTS);
  // On an input that may be illegal, a checker can be right to refuse the reference's answer.
  const { space } = search.setup;
  const isRead = space?.unread.length === 0;
  const sample = isRead ? freshInputs(search, await builtSample(search), await generatedSample(search)) : [];
  const generated = sample.filter((input) => space?.assess(input).traits.length === 0);
  const inputs = [
    ...(own.length ? own.map(({ test }) => test) : legalInputs(search).slice(0, MAX_INPUTS)),
    ...generated,
  ];
  const [right = [], ...others] = await Promise.all(
    (["correct", "wrong", undefined] as const).map((label) => outputsOn(search, inputs, label)),
  );
  const answersOf = (outputs: Value[][]): Answer[] =>
    inputs.flatMap((test, at) => {
      const expected = own[at]?.expected ?? right[at]?.[0];
      return expected === undefined ? [] : (outputs[at] ?? []).map((output) => ({ test, output, expected }));
    });
  return { right: [...own, ...answersOf(right)], others: others.flatMap(answersOf).filter(differs) };
}

/** The second right answer that the model offers. It only tries the checker, and never enters a test. */
function offeredAnswers(search: Search, reply: string): Answer[] {
  return readJson(reply).flatMap((value) => {
    const example = examplesOf(search.setup.problem)[(toNumber(member(value, "example") ?? null) ?? 0) - 1];
    const output = member(value, "output");
    return example && output !== undefined ? ownAnswer(example).map((answer) => ({ ...answer, output })) : [];
  });
}

/** A checker that accepts the references, refuses wrong output, and is seen to accept two answers to one input. */
export async function writeChecker(search: Search, model: Consultation): Promise<Program | undefined> {
  const { right, others } = await gatherAnswers(search);
  const wrong = plainlyWrongAnswers(right);
  const altered = alteredAnswers(right).filter(differs);

  async function examine(checker: Program, reply: string): Promise<string[]> {
    const offered = offeredAnswers(search, reply);
    const answers = [...right, ...wrong, ...altered, ...others, ...offered];
    const rulings = await runChecker(search.setup.context.sandbox, checker, answers, runOptions(search));
    const rulingOn = new Map(answers.map((answer, at) => [answer, rulings[at]]));
    const accepts = (answer: Answer): boolean => rulingOn.get(answer) === true;
    const complaints = [
      ...right.flatMap((answer) => {
        const ruling = rulingOn.get(answer);
        if (ruling === true) return [];
        return [`It refuses ${told(answer)}, which is right${ruling ? `: ${ruling.fault}` : "."}`];
      }),
      ...wrong.filter(accepts).map((answer) => `It accepts ${told(answer)}, which is wrong.`),
    ];
    const lenient = altered.filter(accepts);
    if (lenient[0] && lenient.length > altered.length * (1 - LEAST_REFUSED)) {
      complaints.push(`It accepts nearly any answer of the right form, such as ${told(lenient[0])}.`);
    }
    if (![...right, ...others, ...offered, ...altered].some((answer) => accepts(answer) && differs(answer))) {
      complaints.push(
        "It was not seen to accept any answer but the expected one. Give another right answer to an example.",
      );
    }
    return [...new Set(complaints)];
  }

  return right.length ? writeHelper(search, model, "checker", examine) : undefined;
}
