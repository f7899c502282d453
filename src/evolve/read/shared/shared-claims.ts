/** Turns what all the given inputs share into claims, each with the doubt that the evidence leaves. */
import type { Claim, Unread } from "../../../domain/spec.js";
import { isColumn, rangeName } from "../../../spec/model.js";
import { isBounded } from "../../../spec/ranges.js";
import type { EdgeList } from "../rules/edge-list.js";
import { sharedByGrid, sharedByList, sharedByOperations } from "./lists.js";
import { sharedByLength, sharedByNumber } from "./numbers.js";
import { sharedByEdges, sharedByPairs } from "./relations.js";
import { type Evidence, levelsOf, type Shared } from "./shared.js";
import { sharedByText } from "./texts.js";

/** The doubt of what is kept for want of knowing better. No input that breaks it is added without a validator. */
const KEPT = 0.9;
const SIGNED = 0.8;
/** A statement that bounds every value, and was read in full, leaves a promise out this much less often. */
const IF_COMPLETE = 0.1;
/** Less doubt than this is not worth a claim. */
const LEAST = 0.13;

export function candidatesFrom(evidence: Evidence, edges: EdgeList | undefined): Shared[] {
  const own = [...evidence.model.variables.values()].flatMap((one) => {
    if (one.options) return sharedByOperations(one);
    if (one.hidden) return sharedByLength(one, evidence);
    const isText = one.kind === "text";
    return [
      ...(isText ? [...sharedByLength(one, evidence), ...sharedByText(one, evidence)] : sharedByNumber(one, evidence)),
      ...(isColumn(one) ? sharedByList(one, evidence) : []),
      ...(levelsOf(one) === 2 || (levelsOf(one) === 1 && isText && /grid|board|maze|map|matri/.test(evidence.prose))
        ? sharedByGrid(one, evidence)
        : []),
    ];
  });
  return [...own, ...sharedByPairs(evidence), ...(edges ? sharedByEdges(edges, evidence) : [])];
}

function doubtOf(
  { doubt, about, sign, size }: Shared,
  { model, stated, prose, confined }: Evidence,
  unread: Unread[],
): number {
  // What an unread promise speaks of stays as it is given, and needs no claims.
  const unsure = unread.some(({ keeps }) => !keeps.length);
  if (typeof doubt === "number") return unsure && doubt > 0.25 && (!size || model.stdin) ? KEPT : doubt;
  const [usual, luck] = doubt;
  if (sign?.test(prose)) return SIGNED;
  if (!usual || luck === 1) return 0;
  const settled = about.every((name) => {
    const one = model.variables.get(name);
    return one && ((one.kind === "number" && confined.has(name)) || stated.get(rangeName(one))?.every(isBounded));
  });
  if (unsure && luck < (usual >= 0.04 ? (settled ? 0.5 : 1) : 0.1)) return KEPT;
  const prior = settled ? usual * IF_COMPLETE : usual;
  const belief = Math.min(KEPT, prior / (prior + (1 - prior) * luck));
  // A common promise keeps its claim however slight the doubt, so that solutions which rely on it can be heard.
  return !settled && usual >= 0.04 ? Math.max(LEAST, belief) : belief;
}

/** `shared` are the candidates that every given input keeps. */
export function sharedClaims(shared: Shared[], evidence: Evidence, unread: Unread[]): Claim[] {
  const doubts = new Map<string, number>();
  for (const one of shared) doubts.set(one.rule, Math.max(doubts.get(one.rule) ?? 0, doubtOf(one, evidence, unread)));
  return [...doubts].flatMap(([rule, doubt]) =>
    doubt < LEAST ? [] : [{ rule, by: "examples", doubt: Math.round(doubt * 100) / 100 }],
  );
}
