import type { Program } from "../domain/program.js";
import type { Assessment } from "./input-space.js";
import type { Proposal } from "./search.js";

// A doubt is the estimated chance, from 0 to 1, that an input is illegal.

export type Assessed = Pick<Proposal, "assessment" | "validated">;

export const BASE_DOUBT: Record<Assessment["standing"], number> = {
  stated: 0.04,
  familiar: 0.12,
  novel: 0.12,
  illegal: 1,
};
const TRAIT_DOUBT = 0.5;
/** Above this, agreement is not evidence enough. */
export const MAX_DOUBT = 0.7;

export function traitDoubt({ assessment }: Assessed, trait: string): number {
  return assessment.doubts?.[trait] ?? TRAIT_DOUBT;
}

const ranked = new WeakMap<Assessment, string[]>();

/** The traits that leave any doubt, the most doubtful first. Admission asks for these many times over. */
export function doubtfulTraits(assessed: Assessed): string[] {
  const { assessment } = assessed;
  const traits =
    ranked.get(assessment) ??
    assessment.traits
      .filter((trait) => traitDoubt(assessed, trait) > 0)
      .sort((a, b) => traitDoubt(assessed, b) - traitDoubt(assessed, a) || (a < b ? 1 : -1));
  ranked.set(assessment, traits);
  return traits;
}

export function doubtOf(assessed: Assessed): number {
  const base = assessed.validated ? 0 : BASE_DOUBT[assessed.assessment.standing];
  const [worst] = doubtfulTraits(assessed);
  return worst === undefined ? base : Math.max(base, traitDoubt(assessed, worst));
}

/**
 * What is left of an input's doubts once the validator accepts it. A curator's clears all but those that validators
 * overlook. One that a model wrote may be lax anywhere, so it only halves the lesser doubts.
 */
export function vouchedFor(assessed: Assessed, validator: Program): Assessed {
  const { traits, reason, overlooked = [] } = assessed.assessment;
  const validated = !validator.written_by;
  function eased(trait: string): number {
    const doubt = traitDoubt(assessed, trait);
    if (validated) return overlooked.includes(trait) ? Math.min(doubt, TRAIT_DOUBT) : 0;
    return doubt > MAX_DOUBT ? doubt : doubt / 2;
  }
  const doubts = Object.fromEntries(traits.map((trait) => [trait, eased(trait)]));
  const reasons = validated ? ["the validator accepts it"] : ["a model-written validator accepts it", reason];
  return { validated, assessment: { ...assessed.assessment, doubts, reason: reasons.filter(Boolean).join(", and ") } };
}
