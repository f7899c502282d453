import type { Assessment } from "../input-space.js";
import type { Interval } from "./expression.js";
import { parseInput } from "./format/parse-input.js";
import { rulesOf, type Values, type Variable } from "./model.js";
import type { ProblemModel } from "./read-model.js";
import { brokenRule } from "./rules/broken-rule.js";
import { isBounded, rangeName, seenRange } from "./rules/ranges.js";
import { scalarsIn } from "./values.js";

/** What a variable shows that the given tests lack, on a side where the statement does not vouch for it. */
type TraitFinder = (values: Values) => string[];

function traitFinder(model: ProblemModel, one: Variable): TraitFinder | undefined {
  const has = (kind: "one-of" | "alphabet"): boolean =>
    rulesOf(model.rules, kind).some((rule) => rule.name === one.name);
  const measure = rangeName(one);
  const [low, high] = model.stated.get(measure) as Interval;
  const [smallest, greatest] = seenRange(one);
  const trusted = model.unread.length === 0;
  const [openBelow, openAbove] = [low, high].map((end) => !trusted || !isBounded(end));
  const freeText = one.kind === "text" && !has("alphabet");
  if (has("one-of") || (!openBelow && !openAbove && !freeText)) return undefined;
  return (values) => {
    const sizes = scalarsIn(values.get(measure)) as bigint[];
    const found: [boolean | undefined, string][] = [
      [openBelow && smallest >= 0n && sizes.some((size) => size < 0n), "negative"],
      [openBelow && smallest > 0n && sizes.includes(0n), "zero"],
      [openBelow && sizes.some((size) => size < smallest), "below the given tests"],
      [openAbove && sizes.some((size) => size > greatest), "above the given tests"],
      [
        freeText && scalarsIn(values.get(one.name)).some((text) => !one.seen.includes(text)),
        "a text that the given tests lack",
      ],
    ];
    return found.flatMap(([shown, trait]) => (shown ? [`${measure}: ${trait}`] : []));
  };
}

export function assessorOf(model: ProblemModel): (input: string) => Assessment {
  const finders = [...model.variables.values()].flatMap((one) => traitFinder(model, one) ?? []);
  return (input) => {
    const values = parseInput(model, input);
    const broken = values ? brokenRule(model, values) : "the format";
    if (!values || broken) return { standing: "illegal", reason: `it breaks ${broken}`, traits: [] };
    const traits = finders.flatMap((find) => find(values));
    if (model.unread.length) {
      return {
        standing: "novel",
        reason: "it keeps the constraints that were understood",
        traits: ["an unread guarantee may not hold", ...traits],
      };
    }
    if (traits.length)
      return { standing: "novel", reason: "it keeps the stated constraints, which leave some values open", traits };
    return finders.length || model.source === "samples"
      ? {
          standing: "familiar",
          reason: "it keeps the stated constraints, and stays within the given tests elsewhere",
          traits,
        }
      : { standing: "stated", reason: "it keeps every stated constraint", traits };
  };
}
