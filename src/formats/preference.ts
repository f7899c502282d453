import type { Solution } from "../domain/program.js";
import { float } from "../domain/value.js";
import { chatOf, statementIn } from "./chat.js";
import type { Row } from "./containers/row.js";
import { type Format, type GradedSolution, Inexpressible, type PairRule } from "./format.js";

/** Pass rates are fractions, so a margin that is exactly met must not be lost to rounding. */
const SLACK = 1e-9;

function replyOf({ language, code }: Solution): string {
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${code.trimEnd()}\n${fence}`;
}

/** As in AceCoder, a solution that passes nothing is never the rejected one: it may not even be an attempt. */
function pairsOf(graded: GradedSolution[], rule: PairRule): [GradedSolution, GradedSolution][] {
  const ranked = graded.toSorted((a, b) => b.pass_rate - a.pass_rate);
  const chosen = ranked.filter(({ pass_rate, label }) => pass_rate + SLACK >= rule.minChosen && label !== "wrong");
  const rejected = ranked.filter(({ pass_rate, label }) => pass_rate > 0 && label !== "correct").reverse();
  // Each turn pairs every chosen solution with another rejected one, so that a cap keeps a variety of both.
  const turns = rejected.flatMap((_, turn) =>
    chosen.map((better, at): [GradedSolution, GradedSolution] => [
      better,
      rejected[(at + turn) % rejected.length] as GradedSolution,
    ]),
  );
  const isClear = ([better, worse]: [GradedSolution, GradedSolution]): boolean =>
    better.language === worse.language &&
    better.pass_rate > worse.pass_rate &&
    better.pass_rate - worse.pass_rate + SLACK >= rule.minMargin;
  return turns.filter(isClear).slice(0, rule.maxPairs);
}

/** Pairs of a better and a worse solution, for DPO and reward models. */
export const preference: Format = {
  name: "preference",
  writer: {
    pairs: true,
    write(problem, { pairs }): Row[] {
      const found = pairs ? pairsOf(pairs.graded, pairs.rule) : [];
      if (found.length === 0) throw new Inexpressible("no two of its solutions make a pair");
      return found.map(([chosen, rejected]) => ({
        problem_id: problem.id,
        prompt: statementIn(chatOf({ ...problem, language: chosen.language })) ?? "",
        chosen: replyOf(chosen),
        rejected: replyOf(rejected),
        chosen_pass_rate: float(chosen.pass_rate),
        rejected_pass_rate: float(rejected.pass_rate),
      }));
    },
  },
};
