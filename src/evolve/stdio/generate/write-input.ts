import type { Random } from "../../random.js";
import { renderInput } from "../format/render-input.js";
import { brokenRule } from "../rules/broken-rule.js";
import { buildValues, type Source } from "./build-input.js";
import type { Plan } from "./plan.js";

/** The most numbers in an input of the search. Larger ones come from `largest`. */
const SEARCH_SIZE = 1000;

/** The text of an input from this source, unless it could not be made legal. */
export function writeInput(plan: Plan, source: Source, random: Random, size = SEARCH_SIZE): string | undefined {
  const values = buildValues(plan, source, random, size);
  return values && !brokenRule(plan.model, values) ? renderInput(plan.model, values) : undefined;
}
