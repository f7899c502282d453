import { headlineScores } from "../../domain/audit-rules.js";
import type { AuditTotals } from "../../service/audit/audit-dataset.js";
import type { Rate } from "../../service/audit/rate.js";
import type { Change, Scores } from "../../service/audit/scores.js";
import { roundChart } from "./column-chart.js";
import { caughtFigure, figures, keptFigure, type Share, sampleMark, testsFigure } from "./figures.js";
import { type Child, h, type Markup } from "./markup.js";
import { hardenedFigure } from "./outcomes.js";
import { card, hint, NOTHING, notice, table } from "./parts.js";
import { count, number, outOf, percent } from "./text.js";

type Measure = [name: string, meaning: string, rates: Partial<Change<Rate>>];

export function shareOf({ before, after }: Change<Rate>, inSample: boolean): Share {
  return { before: before.count, after: after.count, total: after.total, inSample };
}

function intervalText({ interval }: Rate): string {
  return interval ? interval.map(percent).join(" to ") : "";
}

function gainNotice({ near_correct_caught: near }: Scores): Markup {
  if (near.total === 0) {
    return notice("info", "No gain could show:", "the old suites accept no unseen solution that is labelled wrong.");
  }
  const caught = `The new suites catch ${outOf(near.count, near.total)} wrong solutions that the old ones accepted.`;
  return notice(near.count > 0 ? "good" : "warn", caught, "Evolve saw none of them.");
}

function costNotice({ right_kept: { before, after } }: Scores, more: Child): Markup {
  if (after.total === 0) {
    return notice("warn", "Nothing shows that right code still passes:", "no unseen solution is labelled correct.");
  }
  const rejected = after.total - after.count;
  if (rejected === 0) return notice("good", `They accept ${outOf(after.count, after.total)} unseen right solutions.`);
  const old = `The old suites rejected ${number(before.total - before.count)}. `;
  return notice("warn", `They reject ${outOf(rejected, after.total)} unseen right solutions.`, old, more);
}

/** The answer to "did this work, and can I trust it?". `toRejected` leads to the problems that reject right code. */
export function auditVerdict({ unseen, errors }: AuditTotals, toRejected?: Child): Child {
  const left =
    errors > 0 && notice("bad", `${count(errors, "problem")} could not be graded.`, "No figure counts them.");
  if (unseen.solutions === 0) {
    const next = "Audit on a file of solutions that evolve has not seen, or evolve again with a holdout.";
    return [notice("warn", "Every figure is in-sample, so it flatters the suites.", next), left];
  }
  if (unseen.right_kept.after.total + unseen.wrong_caught.after.total === 0) {
    const why = "A fall in pass@1 may be wrong solutions caught or right ones lost.";
    return [notice("warn", `None of the ${count(unseen.solutions, "unseen solution")} has a label.`, why), left];
  }
  return [h("div.pair", gainNotice(unseen), costNotice(unseen, toRejected)), left];
}

export function auditFigures(totals: AuditTotals): Markup {
  const { tests, problems, outcomes } = totals;
  const { scores, inSample } = headlineScores<Scores>(totals);
  const best = (name: "wrong_caught" | "right_kept"): [Share, Child] => {
    const rates = scores[name];
    return [shareOf(rates, inSample), ` (95%: ${intervalText(rates.after)})`];
  };
  return figures(
    caughtFigure("Wrong solutions caught", ...best("wrong_caught")),
    keptFigure(...best("right_kept")),
    testsFigure(tests.before, tests.after, `${number(tests.added)} added, ${number(tests.removed)} removed`),
    hardenedFigure(outcomes, problems),
  );
}

function rateCell(rate?: Rate): Child {
  if (!rate || rate.share === null) return NOTHING;
  return [h("strong", percent(rate.share)), h("div.hint", `${outOf(rate.count, rate.total)} (${intervalText(rate)})`)];
}

function scoresCard(scores: Scores, inSample: boolean, more: Measure[]): Child {
  const measures: Measure[] = [
    ["Right kept", "labelled correct, and accepted", scores.right_kept],
    ["Wrong caught", "labelled wrong, and rejected", scores.wrong_caught],
    ["Near-correct caught", "wrong, yet the old suite accepts it", { after: scores.near_correct_caught }],
    ["Pass@1", "accepted, of all solutions", scores.pass_at_1],
    ...more,
  ];
  const rows = measures.filter(([, , { after }]) => after?.total);
  if (rows.length === 0) return null;
  const rounds = scores.pass_at_1_by_round.flatMap(({ share }) => share ?? []);
  const subjects = scores.solutions ? count(scores.solutions, "solution") : "the mutants";
  const title = `On ${subjects} that evolve ${inSample ? "saw" : "did not see"}`;
  const measured = table<Measure>(
    title,
    [
      { name: "Measure", cell: ([name, meaning]) => [name, h("div.hint", meaning)] },
      { name: "Before (95% interval)", numeric: true, cell: ([, , { before }]) => rateCell(before) },
      { name: "After (95% interval)", numeric: true, cell: ([, , { after }]) => rateCell(after) },
      { name: "Mean of problems", numeric: true, cell: ([, , { after }]) => percent(after?.mean ?? 0) },
    ],
    rows,
  );
  const columns = rounds.map((value, round) => ({
    text: `${Math.round(100 * value)}%`,
    parts: [{ value, kind: round === 0 ? "old" : "new" } as const],
  }));
  const chart = h(
    "div",
    h("h3", "Pass@1 by round"),
    roundChart("Pass@1 by round", columns, 1),
    hint("It falls as each round's tests reject more solutions."),
  );
  return card([title, sampleMark(inSample)], rounds.length > 1 ? h("div.split", measured, chart) : measured);
}

export function auditScores({ unseen, in_sample }: AuditTotals): Child {
  return [
    scoresCard(unseen, false, []),
    scoresCard(in_sample, true, [
      ["Mutation score", "mutants of the references that fail", in_sample.mutation_score],
      ["Signatures per test", "tests that differ in what they catch", in_sample.signature_diversity],
    ]),
  ];
}
