import type { EvolveReport } from "../../domain/evolve-report.js";
import { FLAG_BLOCKS, type Flag } from "../../domain/flags.js";
import { figure } from "./figures.js";
import { type Child, h, type Markup } from "./markup.js";
import { badge, notice, type Tone } from "./parts.js";
import { count, number, outOf, words } from "./text.js";

export type Outcome = EvolveReport["outcome"] | "not_evolved";

export const OUTCOMES: Record<Outcome, { tone: Tone; meaning: string }> = {
  hardened: { tone: "good", meaning: "The new suite catches a fault that the old one let through." },
  extended: { tone: "info", meaning: "It has new tests, but no known fault shows that they gain anything." },
  needs_review: { tone: "warn", meaning: "It has new tests, and a flag names a doubt that a person should settle." },
  pruned: { tone: "info", meaning: "Fewer tests make all the same kills." },
  unchanged: { tone: "plain", meaning: "Evolve found nothing to add or drop." },
  flagged: { tone: "bad", meaning: "Evolve could not trust its answers here, and left the suite as it was." },
  not_evolved: { tone: "plain", meaning: "Evolve has not run on it." },
};

/** What each flag means, and what to do about it. */
const FLAGS: Record<Flag["kind"], string> = {
  reference_fails: "A solution labelled correct fails the given tests. Mend the solution or the test.",
  no_reference: "No solution can be trusted for answers. Import one that is labelled correct.",
  several_answers: "More than one output is right. Attach a checker.",
  unstable_output: "The reference's answers change from run to run. Mend it, or attach a checker.",
  validator_broken: "The validator fails, or refuses a given test. Attach a mended one.",
  reference_set_aside: "One reference fails the given tests, so the others were used. Check its label.",
  toolchain_missing: "Solutions in one language could not run. Run nearmiss doctor.",
  generator_broken: "The generator fails, so it gave no inputs. Attach a mended one.",
  no_inputs: "No new input could be made. Attach a generator.",
  no_new_tests: "Every input that evolve tried was refused. A validator, a spec or a second reference may help.",
  reference_suspect: "There are signs that the reference is wrong. Mend it, or import a second one.",
  disputed: "Trusted solutions disagree on some inputs. Read the dispute: a reference may be wrong.",
  unread_guarantee:
    "Evolve could not read a sentence about the input, so it held back. Say it in the spec, or attach a validator.",
  test_breaks_spec:
    "A given test breaks a constraint of the statement. New tests keep it. Disable that test, or mend the spec.",
  kills_lost: "The cap on tests left some faults uncaught. Evolve with more tests.",
  over_cap: "More tests than the cap were kept, so that no given test's kill is lost.",
  time_capped: "The search stopped at its time limit, so another run may find more.",
  model_budget: "The token budget ran out. Evolve with a larger one.",
  model_waiting: "Its prompts are in a batch file. Evolve again with the replies.",
  model_failed: "The model's replies could not be used. Check the endpoint and the model's name.",
  too_few_tests: "Too few tests are left to give a graded reward.",
  too_easy: "Nearly every solution passes, so the problem teaches little.",
};

function flagTone(kind: string): Tone {
  return FLAG_BLOCKS[kind as Flag["kind"]] ? "bad" : "warn";
}

export function outcomeBadge(outcome: Outcome | null): Markup {
  const { tone, meaning } = OUTCOMES[outcome ?? "not_evolved"];
  return badge(words(outcome ?? "not_evolved"), tone, meaning);
}

export function hardenedFigure({ hardened = 0, ...others }: Partial<Record<Outcome, number>>, total: number): Markup {
  const rest = Object.entries(others).flatMap(([outcome, amount]) =>
    amount ? `${number(amount)} ${words(outcome)}` : [],
  );
  return figure(
    "Problems hardened",
    outOf(hardened, total),
    rest.join(", ") || (hardened > 0 && "Each now catches a fault that got through"),
  );
}

export function flagBadges(kinds: string[]): Markup {
  return h(
    "span.badges",
    [...new Set(kinds)].map((kind) => badge(words(kind), flagTone(kind), FLAGS[kind as Flag["kind"]])),
  );
}

/** Each kind of flag once, with all that was said under it. */
export function byKind(flags: Flag[]): [Flag["kind"], Markup[]][] {
  return [...new Set(flags.map(({ kind }) => kind))].map((kind) => [
    kind,
    flags.filter((flag) => flag.kind === kind).map(({ message }) => h("div.evidence", message)),
  ]);
}

export function flagNotices(flags: Flag[]): Markup[] {
  return byKind(flags).map(([kind, evidence]) =>
    notice(flagTone(kind), `Flag: ${words(kind)}.`, FLAGS[kind], evidence),
  );
}

/** How many problems have each flag. `link` leads to those problems. */
export function flagTally(flags: Record<string, number>, link?: (kind: string) => string): Child {
  const rows = Object.entries(flags).map(([kind, amount]) =>
    h(
      "li",
      h("span", flagBadges([kind])),
      h(link ? "a" : "span", { href: link?.(kind) }, count(amount, "problem")),
      h("span.faint", FLAGS[kind as Flag["kind"]]),
    ),
  );
  return rows.length > 0 && h("ul.flags", { "aria-label": "Flags" }, rows);
}
