import type { Assessment } from "../input-space.js";
import { type Interval, least } from "./expression.js";
import { parseInput } from "./format/parse-input.js";
import { featuresOf } from "./input-features.js";
import { rulesOf, type Values, type Variable } from "./model.js";
import type { ProblemModel } from "./read-model.js";
import { brokenRule } from "./rules/broken-rule.js";
import { isColumn } from "./rules/phrase.js";
import { isBounded, rangeName, seenRange } from "./rules/ranges.js";
import { scalarsIn } from "./values.js";

const REASONS = {
  stated: "it keeps every stated constraint",
  familiar: "it keeps the stated constraints, and stays within the given tests where there are none",
  novel: "it keeps the constraints that were understood",
};

/** How likely each kind of departure is to be illegal. */
const DOUBTS = {
  unread: 0.38,
  far: 0.5,
  unreadOfArrays: 0.55,
  negative: 0.8,
  zero: 0.6,
  below: 0.25,
  above: 0.3,
  text: 0.45,
};

/** What a variable shows that the given tests lack, on a side where the statement does not vouch for it. */
type TraitFinder = (values: Values) => [trait: string, doubt: number][];

function traitFinder(model: ProblemModel, one: Variable): TraitFinder | undefined {
  const has = (kind: "one-of" | "alphabet"): boolean =>
    rulesOf(model.rules, kind).some((rule) => rule.name === one.name);
  const measure = rangeName(one);
  const [openBelow, openAbove] = (model.stated.get(measure) as Interval).map((end) => !isBounded(end));
  const [smallest, greatest] = seenRange(one);
  const freeText = one.kind === "text" && !has("alphabet");
  if (has("one-of") || (!openBelow && !openAbove && !freeText)) return undefined;
  const seen = new Set(one.seen);
  return (values) => {
    const sizes = scalarsIn(values.get(measure)) as bigint[];
    const found: [boolean | undefined, string, number][] = [
      [openBelow && smallest >= 0n && sizes.some((size) => size < 0n), "negative", DOUBTS.negative],
      [openBelow && smallest > 0n && sizes.includes(0n), "zero", DOUBTS.zero],
      [openBelow && sizes.some((size) => size < smallest), "below the given tests", DOUBTS.below],
      [openAbove && sizes.some((size) => size > greatest), "above the given tests", DOUBTS.above],
      [freeText && scalarsIn(values.get(one.name)).some((text) => !seen.has(text)), "a new text", DOUBTS.text],
    ];
    return found.flatMap(([shown, trait, doubt]) => (shown ? [[`${measure}: ${trait}`, doubt]] : []));
  };
}

/** An unread guarantee leaves every input in doubt, and most of all those far from the given tests. */
function unreadFinder(model: ProblemModel): TraitFinder {
  const variables = [...model.variables.values()];
  // A promise about an array is seldom kept by chance.
  const doubt = variables.some(isColumn) ? DOUBTS.unreadOfArrays : DOUBTS.unread;
  const ranges = variables.map((one) => [rangeName(one), seenRange(one)] as const);
  return (values) => {
    const far = ranges.some(([name, [low, high]]) =>
      (scalarsIn(values.get(name)) as bigint[]).some((size) => size < least(low, 1n) || size > high),
    );
    return far
      ? [["an unread guarantee may not hold, far from the given tests", Math.max(doubt, DOUBTS.far)]]
      : [["an unread guarantee may not hold", doubt]];
  };
}

export function assessorOf(model: ProblemModel): (input: string) => Assessment {
  const finders = [...model.variables.values()].flatMap((one) => traitFinder(model, one) ?? []);
  if (model.unread.length) finders.push(unreadFinder(model));
  return (input) => {
    const values = parseInput(model, input);
    const broken = values ? brokenRule(model, values) : "the format";
    if (!values || broken) return { standing: "illegal", reason: `it breaks ${broken}`, traits: [] };
    const doubts = Object.fromEntries(finders.flatMap((find) => find(values)));
    const traits = Object.keys(doubts);
    const vouched = !finders.length && model.source === "statement";
    const standing = traits.length ? "novel" : vouched ? "stated" : "familiar";
    return { standing, reason: REASONS[standing], traits, doubts, features: featuresOf(model, values) };
  };
}
