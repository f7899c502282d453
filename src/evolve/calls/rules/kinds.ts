import { type Kind, view } from "../../../domain/value.js";
import { isNumeric, type Rule, type Slot } from "../slot.js";
import type { Evidence } from "./evidence.js";

export const STRAY_KINDS: Kind[] = ["int", "float", "bool", "str", "none", "list", "dict"];

const WHOLE_NUMBERS = /\bint(?:eger)?s?\b|whole number|natural number|\bdigits?\b|\bprime|divis|\b(?:odd|even|n-?th)\b/;
const TYPE_MATTERS = /\bnot (?:an? )?integers?\b|non-?integer|any (?:\w+ )?(?:values?|types?)\b|mixed|heterogen/;

/** Whether values of any kind belong here, as where the function's job is to tell them apart. */
export function takesAnything(slot: Slot): boolean {
  const families = new Set(slot.kinds.map((kind) => kind.replace("float", "int")));
  return slot.hint ? slot.hint.kinds.length === 0 : families.size >= 3;
}

function strayDoubt(slot: Slot, kind: Kind, { prose, code }: Evidence): number {
  if (slot.hint?.kinds.includes(kind)) return 0.1;
  if (takesAnything(slot)) return 0.15;
  const numeric = isNumeric(slot);
  if (numeric && kind === "int") return 0.15;
  if (numeric && kind === "float" && !slot.hint) {
    if (TYPE_MATTERS.test(prose) || /\bfloat|decimal number|real number/.test(prose)) return 0.2;
    return WHOLE_NUMBERS.test(prose) ? 0.85 : slot.depth > 0 ? 0.45 : 0.6;
  }
  const checksTypes = /\b(?:isinstance|type)\(|typeof /.test(code);
  return checksTypes && !slot.hint && TYPE_MATTERS.test(prose) ? 0.35 : 0.95;
}

/** A rule against each kind of value that the examples lack. */
export function kindRules(slot: Slot, evidence: Evidence): Rule[] {
  const rules = [...STRAY_KINDS, "tuple" as const]
    .filter((kind) => !slot.kinds.includes(kind))
    .map(
      (kind): Rule => ({
        trait: `of type ${kind}`,
        doubt: strayDoubt(slot, kind, evidence),
        overlooked: true,
        breaks: (seen) => seen.kind === kind,
      }),
    );

  // Where integers and floats are told apart, 2.0 could count as either.
  const isWhole: Rule["breaks"] = (seen) => seen.kind === "float" && Number.isInteger(seen.value);
  if (!slot.examples.map(view).some(isWhole) && !slot.hint?.kinds.includes("float") && isNumeric(slot)) {
    rules.push({ trait: "a whole float", doubt: 0.3, breaks: isWhole });
  }
  return rules;
}
