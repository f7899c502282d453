import { toNumber, type View } from "../../../domain/value.js";
import { FORBIDDEN, type Rule, type Slot } from "../slot.js";
import { type Evidence, looksClosed } from "./evidence.js";

const NOUN = String.raw`(?:\w+ )?(?:int(?:eger)?|number|value|element|node|float|weight|length|digit)s?\b`;
const POSITIVE = new RegExp(
  String.raw`(?<!non-?|non )\b(?:positive|natural) ${NOUN}|(?:is|are|be) (?:always |all |strictly )?positive\b`,
);
const NON_NEGATIVE = /non-? ?negative|unsigned|not negative|no negative/;
const NEGATIVE = /(?<!non-?|non |not |no )negative/;
/** Things that are not negative even where nobody says so. */
const AMOUNT =
  /\b(?:length|side|height|width|radius|area|volume|count|number of|size|age|price|cost|weight|capacity|n-?th|times|index|digits?|binary|base|factorial|prime|divisors?)s?\b/;

/** Nor are these zero. */
const MEASURE =
  /\b(?:sides?|radius|diameter|triangle|rectangle|cylinder|cone|sphere|gcd|lcm|divisors?|factors?|n-?th)\b/;

function breaksWhen(test: (value: number) => boolean): Rule["breaks"] {
  return (seen: View) => (seen.kind === "int" || seen.kind === "float") && test(Number(seen.value));
}

function negativeDoubt(slot: Slot, { prose, code }: Evidence): number {
  if (POSITIVE.test(prose) || NON_NEGATIVE.test(prose)) return FORBIDDEN;
  if (NEGATIVE.test(prose)) return 0.15;
  if (slot.repeated) return AMOUNT.test(prose) ? 0.35 : 0.2;
  if (/\babs\(/.test(code)) return 0.35;
  return AMOUNT.test(prose) || /^[nkm]$/.test(slot.name) ? 0.75 : 0.5;
}

function zeroDoubt(slot: Slot, { prose, code }: Evidence, values: number[]): number {
  if (/non-? ?zero/.test(prose)) return FORBIDDEN;
  if (values.some((value) => value < 0) || NON_NEGATIVE.test(prose)) return 0.1;
  if (POSITIVE.test(prose)) return FORBIDDEN;
  // A reference that singles out zero was written with it in mind.
  if (
    !slot.repeated &&
    !MEASURE.test(prose) &&
    new RegExp(String.raw`\b${slot.name.replace(/\W/g, "")} ?(?:===?|<=) ?0\b`).test(code)
  )
    return 0.18;
  if (MEASURE.test(prose)) return slot.repeated ? 0.5 : 0.72;
  return slot.repeated ? 0.2 : 0.45;
}

function sizeRules(slot: Slot, values: number[]): Rule[] {
  const top = values.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  const above = (trait: string, limit: number, doubt: number): Rule => ({
    trait,
    doubt,
    larger: true,
    breaks: breaksWhen((value) => Math.abs(value) > limit),
  });
  // Small arguments are often bases, months or counts that plain solutions loop over.
  const scalar = !slot.repeated;
  return [
    above("above the given", top, scalar ? 0.22 : 0.13),
    above("far above the given", Math.max(10 * top, 100), scalar ? 0.35 : 0.18),
    above("a thousand times the given", Math.max(1000 * top, 100_000), scalar ? 0.55 : 0.3),
    above("beyond a double's integers", Math.max(top, 2 ** 53), 0.6),
  ];
}

/** Rules on sign and size. Bounds that the statement gives take their place. */
export function numberRules(slot: Slot, evidence: Evidence): Rule[] {
  const values = slot.examples.map(toNumber).filter((value) => value !== undefined);
  const { low, high } = slot.range;
  const rules: Rule[] = [];
  if (high === undefined) rules.push(...sizeRules(slot, values));
  else
    rules.push({
      trait: `above ${high}`,
      doubt: FORBIDDEN,
      breaks: (seen) => (seen.kind === "int" || seen.kind === "float") && seen.value > high,
    });
  if (low !== undefined) {
    return [
      ...rules,
      {
        trait: `below ${low}`,
        doubt: FORBIDDEN,
        breaks: (seen) => (seen.kind === "int" || seen.kind === "float") && seen.value < low,
      },
    ];
  }

  rules.push(
    { trait: "negative", doubt: negativeDoubt(slot, evidence), breaks: breaksWhen((value) => value < 0) },
    { trait: "zero", doubt: zeroDoubt(slot, evidence, values), breaks: breaksWhen((value) => value === 0) },
  );
  if (!slot.repeated && values.every((value) => value > 1)) {
    rules.push({
      trait: "one",
      doubt: POSITIVE.test(evidence.prose) ? 0.1 : 0.25,
      breaks: breaksWhen((value) => value === 1),
    });
  }
  if (slot.repeated && looksClosed(values.map(String), 3)) {
    rules.push({
      trait: "not one of the given values",
      doubt: 0.8,
      breaks: breaksWhen((value) => !values.includes(value)),
    });
  }
  return rules;
}
