import { isLight } from "../budget.js";
import { poolSolution } from "../pool.js";
import { faultStyle, fillRow } from "../run-solution.js";
import { givenTests, isBlocked, type PoolSolution, type Search } from "../search.js";
import type { Consultation } from "./consultation.js";
import { commonSlots, hasStatement, solutionForm } from "./describe.js";
import { readProgram } from "./read-reply.js";

/** Whether no other solution would speak up where the reference is wrong. */
function isLone({ setup, pool }: Search): boolean {
  return setup.references.length === 1 && !setup.voting && !pool.some(({ votes }) => votes);
}

/** A plain solution, written from the statement alone, that is right on every given test which it has the time for. */
export async function askSecondOpinion(search: Search, model: Consultation): Promise<PoolSolution | undefined> {
  const { problem } = search.setup;
  if (isBlocked(search) || !isLone(search) || !hasStatement(problem)) return undefined;
  const prompt = model.prompt("second-opinion", commonSlots(search));
  const [program] = await model.ask("second_opinion", [prompt], (text) => readProgram(text, solutionForm(problem)));
  if (!program) return undefined;
  const opinion = poolSolution(search, program);
  const given = givenTests(search)
    .filter(isLight)
    .sort((a, b) => a.size - b.size);
  await fillRow(search, opinion, given, faultStyle(search, 2));
  const failures = given.flatMap((test) => search.matrix.failure(opinion, test) ?? []);
  const isSound =
    given.some((test) => search.matrix.passes(opinion, test)) &&
    failures.every(({ status }) => status === "time_limit");
  search.matrix.eraseRow(opinion);
  model.countPrograms("second_opinion", 1, Number(isSound));
  if (!isSound) model.giveUp("second_opinion", "it does not pass the given tests");
  return isSound ? opinion : undefined;
}
