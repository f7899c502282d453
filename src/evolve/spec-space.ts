/** What a spec says of an input, and the inputs that it gives, in the form that the search works with. */
import { isDeepStrictEqual } from "node:util";
import type { Input } from "../domain/test.js";
import { costlyShapes } from "../spec/build/largest-inputs.js";
import { shrinkInput } from "../spec/build/shrink-input.js";
import type { Constants } from "../spec/build/styles.js";
import { brokenClaims, type Model } from "../spec/compile-spec.js";
import { describeSpec } from "../spec/describe-spec.js";
import { featuresOf } from "../spec/features.js";
import type { Values } from "../spec/model.js";
import { isBounded, statedRanges } from "../spec/ranges.js";
import { scalarsIn } from "../spec/values.js";
import type { Assessment, InputSpace } from "./input-space.js";
import { limitsSize, plansOf } from "./plans.js";
import { proposersOf } from "./proposers.js";

const OTHER_TYPE = "a value has another type";
const REASONS = {
  stated: "it keeps every stated constraint",
  familiar: "it keeps the stated constraints, and all else that the given tests share",
};

/** Only a stated limit of at least this asks for an efficient solution. */
const LEAST_LARGE = 50n;

function statesLargeLimit(model: Model): boolean {
  const sure = model.claims.filter(({ doubt }) => doubt === 1).flatMap(({ rules }) => rules);
  return [...statedRanges(model, sure).values()].some(([, high]) => isBounded(high) && high >= LEAST_LARGE);
}

/** `validated`: a validator has the last word, so inputs are worth trying even where the spec doubts them. */
export function specSpace(model: Model, constants: Constants, validated: boolean): Omit<InputSpace, "conflicts"> {
  const { spec, samples } = model;
  const kept = validated ? [] : model.kept;
  const plans = plansOf({ ...model, kept }, validated);
  const guessed = model.claims.some(({ by }) => by === "examples") || spec.unread.length > 0;
  const keptAsGiven = (values: Values): boolean =>
    samples.some((sample) =>
      kept.every((name) => isDeepStrictEqual(scalarsIn(sample.get(name)), scalarsIn(values.get(name)))),
    );

  function assess(input: Input): Assessment {
    const illegal = (reason: string): Assessment => ({ standing: "illegal", reason, traits: [] });
    const values = model.wire.read(input);
    // A validator may let it in all the same, but validators often overlook types.
    if (!values)
      return {
        ...illegal("it does not have the types and the layout of the spec"),
        traits: [OTHER_TYPE],
        overlooked: [OTHER_TYPE],
      };
    const broken = brokenClaims(model, values);
    const sure = broken.find(({ doubt }) => doubt === 1);
    if (sure) return illegal(`it breaks ${sure.rule}`);
    if (kept.length && !keptAsGiven(values)) return illegal("it changes what an unread sentence speaks of");
    const traits = broken.map(({ rule }) => rule);
    const standing = traits.length ? "novel" : guessed ? "familiar" : "stated";
    return {
      standing,
      reason:
        standing === "novel"
          ? `the given tests keep ${traits.join("; ")}, but nothing asks for that`
          : REASONS[standing],
      traits,
      doubts: Object.fromEntries(broken.map(({ rule, doubt }) => [rule, doubt])),
      overlooked: traits.filter((rule) => /^lacks\(.*(?:\\[nt]|[^ -~])/.test(rule)),
      larger: broken.some(limitsSize),
      features: featuresOf(model, plans.usual.ranges, values),
    };
  }

  return {
    spec,
    description: describeSpec(spec),
    unread: spec.unread.map(({ quote }) => quote),
    proposers: proposersOf(plans, constants, validated),
    assess,
    learn: plans.learn,
    shrink: (input) => shrinkInput(plans.keeping(input), input),
    costlyShapes: kept.length || !statesLargeLimit(model) ? [] : costlyShapes(plans.usual, constants),
  };
}
