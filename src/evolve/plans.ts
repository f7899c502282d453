/** Chooses which of a spec's doubtful claims an input is built to keep. */
import type { Random } from "../domain/random.js";
import type { Input } from "../domain/test.js";
import { type Plan, planOf } from "../spec/build/plan.js";
import { boundedBy } from "../spec/check.js";
import { brokenClaims, type CompiledClaim, type Model } from "../spec/compile-spec.js";
import { namesOf } from "../spec/model.js";
import type { Assessment } from "./input-space.js";

/** Most inputs ignore the claims of up to the first doubt, and some those of up to the second. */
const [SLIGHT, FAIR] = [0.25, 0.4];
/** Above this doubt, only a validator can let an input in. */
const GRAVE = 0.7;
/** After this many inputs that break a claim were refused, and none was answered, the claim is kept. */
const REFUSALS = 8;

export interface Plans {
  /** It keeps all but the slightest claims. */
  usual: Plan;
  /** It keeps only the claims that most inputs must. */
  wide(): Plan;
  draw(random: Random): Plan;
  /** It keeps the claims that this input does. */
  keeping(input: Input): Plan;
  learn(assessment: Assessment, refused: boolean): void;
}

/** It bounds how large a value or a length is. */
export function limitsSize({ rules }: CompiledClaim): boolean {
  return rules.some((rule) => boundedBy(rule) && rule.kind === "holds" && rule.any[0]?.left.kind === "variable");
}

export function plansOf(model: Model, validated: boolean): Plans {
  const made = new Map<string, Plan>();
  const refusals = new Map<string, number>();
  const answered = new Set<string>();
  const isRefuted = ({ rule }: CompiledClaim): boolean => !answered.has(rule) && (refusals.get(rule) ?? 0) >= REFUSALS;

  function without(drops: (claim: CompiledClaim) => boolean): Plan {
    const claims = model.claims.filter((claim) => claim.doubt === 1 || isRefuted(claim) || !drops(claim));
    const key = claims.map((claim) => model.claims.indexOf(claim)).join();
    if (!made.has(key)) made.set(key, planOf(model, claims));
    return made.get(key) as Plan;
  }

  // Many styles draw near the top of a range, and huge values mostly make solutions time out. So few plans allow them.
  const sizes = new Set(model.claims.filter(limitsSize));
  const upTo = (most: number) => (): Plan =>
    without((claim) => claim.doubt <= (sizes.has(claim) ? Math.min(most, SLIGHT) : most));
  const names = new Map(
    model.claims.map((claim) => [claim, claim.rules.flatMap((rule) => namesOf(model, rule)).join()]),
  );
  /** An input that breaks one claim alone shows what that claim is worth. Lesser ones on the same values must go too. */
  const beyond = (tested: CompiledClaim) => (): Plan =>
    without((claim) => claim.doubt <= (names.get(claim) === names.get(tested) ? tested.doubt : SLIGHT));
  const bold = model.claims.filter(({ doubt }) => doubt > SLIGHT && (validated ? doubt < 1 : doubt <= GRAVE));
  const choices: [number, () => Plan][] = [
    [0.7, upTo(0)],
    [3.5, upTo(SLIGHT)],
    [2.5, upTo(FAIR)],
    [validated ? 4 : 0.3, upTo(GRAVE)],
    ...bold.map((claim): [number, () => Plan] => [
      (claim.doubt <= FAIR || validated ? 3 : 1.5) / bold.length,
      beyond(claim),
    ]),
  ];

  return {
    usual: upTo(SLIGHT)(),
    wide: upTo(validated ? GRAVE : FAIR),
    draw: (random) => random.weighted(choices)(),
    keeping(input) {
      const values = model.wire.read(input);
      const broken = values ? brokenClaims(model, values) : [];
      return without((claim) => claim.doubt <= SLIGHT || broken.includes(claim));
    },
    learn({ traits }, refused) {
      const open = traits.filter((trait) => !answered.has(trait));
      // The blame is shared among the claims that could be the cause.
      for (const trait of open) {
        if (refused) refusals.set(trait, (refusals.get(trait) ?? 0) + 1 / open.length);
        else answered.add(trait);
      }
    },
  };
}
