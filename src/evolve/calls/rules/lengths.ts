import { type View, view } from "../../../domain/value.js";
import { FORBIDDEN, lengthOf, type Rule, type Slot } from "../slot.js";
import { belief, type Evidence } from "./evidence.js";

const COUNTS = ["one", "two", "three", "four", "five"];
const AT_LEAST = new RegExp(
  String.raw`(?:\(|\b(?:of|with|has|have|contains?) )(?:of )?(?:length |size )?at least (\d|${COUNTS.join("|")})\b`,
);
const NON_EMPTY = /non-? ?empty|(?:never|not|cannot|won't) be empty|at least one (?:element|item|character|number)/;

/** What an empty collection does not have. */
const NEEDS_AN_ITEM =
  /\b(?:max|min)(?:imum)?\b|\b(?:largest|smallest|longest|shortest|average|mean|median|most (?:common|frequent)|(?:first|last) (?:element|item))/;

function emptyDoubt(slot: Slot, { prose }: Evidence): number {
  if (NON_EMPTY.test(prose)) return slot.depth === 0 ? FORBIDDEN : 0.7;
  if (slot.depth > 0) return 0.4;
  if (/\bempty\b/.test(prose)) return 0.1;
  return NEEDS_AN_ITEM.test(prose) ? 0.45 : 0.3;
}

/** Rules on how many items or characters there are. */
export function lengthRules(slot: Slot, evidence: Evidence): Rule[] {
  const lengths = slot.examples.map((example) => lengthOf(view(example))).filter((length) => length !== undefined);
  const rule = (trait: string, doubt: number, test: (length: number) => boolean): Rule => ({
    trait,
    doubt,
    breaks(seen: View) {
      const length = lengthOf(seen);
      return length !== undefined && test(length);
    },
  });
  const { low, high } = slot.length;
  const longest = lengths.reduce((most, length) => Math.max(most, length), 0);
  const rules = [
    high === undefined
      ? rule("longer than the given", 0.15, (n) => n > 2 * longest + 8)
      : rule(`longer than ${high}`, FORBIDDEN, (n) => n > high),
  ];

  const distinct = new Set(slot.examples.map((example) => JSON.stringify(example))).size;
  if (slot.fields || (new Set(lengths).size === 1 && longest > 0)) {
    const short = longest <= 3 && !slot.kinds.includes("str");
    const doubt = slot.fields ? 0.9 : belief(short ? 0.25 : 0.06, 0.55 ** (distinct - 1));
    rules.push(rule(`not of length ${longest}`, doubt, (n) => n !== longest));
  }
  if (low !== undefined) return [...rules, rule(`shorter than ${low}`, FORBIDDEN, (n) => n < low)];

  const worded = slot.depth === 0 ? AT_LEAST.exec(evidence.prose)?.[1] : undefined;
  const least = worded ? COUNTS.indexOf(worded) + 1 || Number(worded) : 0;
  if (least) rules.push(rule(`shorter than ${least}`, FORBIDDEN, (n) => n < least));
  rules.push(rule("empty", emptyDoubt(slot, evidence), (n) => n === 0));
  if (lengths.every((length) => length > 1)) rules.push(rule("of length 1", 0.18, (n) => n === 1));
  return rules;
}
