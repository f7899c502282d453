import type { InlineProblem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { Test } from "../../domain/test.js";
import type { Sandbox } from "../../sandbox/run.js";
import { runSuite } from "../grade-solution.js";
import { splitInTurn } from "./split-in-turn.js";
import type { ScriptContext, Split } from "./split-script.js";

/**
 * A script's split, put to the test. Its own runtime refuses a script that is not valid. If the reference fails the
 * pieces and passes the script, its asserts depend on each other after all, and it stays in one piece.
 */
export async function checkedSplit(
  sandbox: Sandbox,
  problem: InlineProblem,
  script: string,
  context: ScriptContext,
): Promise<Split> {
  const { language } = context;
  const reference = problem.solutions.find((it) => it.label === "correct" && it.language === language);
  const split = await splitInTurn(script, { ...context, isChecked: reference !== undefined });
  const passes = async (tests: Test[], program: Program): Promise<boolean> => {
    const results = await runSuite(sandbox, { ...problem, language, tests }, program, { max_timeouts: 1 });
    return results.every(({ verdict }) => verdict === "accepted");
  };
  if (split.unread) await passes(split.tests, { language, code: "0" });
  const isCut = split.tests.length > 1 && split.tests.some((test) => !("part" in test));
  if (!reference || !isCut || (await passes(split.tests, reference))) return split;
  const whole = await splitInTurn(script, { ...context, split: "parts_only" });
  return (await passes(whole.tests, reference)) ? whole : split;
}
