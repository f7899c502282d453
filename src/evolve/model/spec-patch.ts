/** What a model is shown of a spec, and how its reply changes it. */
import { z } from "zod";
import { checkShape } from "../../domain/check-shape.js";
import { NearmissError } from "../../domain/errors.js";
import { type Claim, claimSchema, fieldSchema, type Spec, specSchema } from "../../domain/spec.js";
import type { Value } from "../../domain/value.js";
import { PROPERTIES } from "../../spec/properties/index.js";

const inputSchema = z.union([z.string(), z.array(z.unknown())]);

const patchSchema = z.object({
  params: z.array(fieldSchema).nullish(),
  drop: z.array(z.string()).nullish(),
  add: z.array(z.string().pipe(claimSchema.shape.rule)).nullish(),
  settled: z.array(z.number()).nullish(),
  validator: z.string().nullish(),
  generator: z.string().nullish(),
  several_answers: z.boolean().nullish(),
  legal: inputSchema,
  illegal: inputSchema,
});
export type Patch = z.infer<typeof patchSchema>;

/** For endpoints that can hold a reply to a JSON Schema. */
export const PATCH_SCHEMA = z.toJSONSchema(patchSchema, { io: "input" });

export const PROPERTY_CARD = Object.values(PROPERTIES)
  .map(({ usage, meaning }) => `- ${usage}: ${meaning}`)
  .join("\n");

const isGuess = ({ by }: Claim): boolean => by === "examples";

function refuse(message: string): never {
  throw new NearmissError("invalid_input", message);
}

/** What the given tests merely share is left out: it is long, and the statement has the last word. */
export function showSpec({ params, claims, unread }: Spec): string {
  const rules = claims.filter((claim) => !isGuess(claim)).map(({ rule }) => rule);
  return [
    `params: ${JSON.stringify(params)}`,
    `claims: ${JSON.stringify(rules)}`,
    ...unread.map(({ quote }, at) => `unread sentence ${at + 1}: ${quote}`),
  ].join("\n");
}

export function readPatch(reply: Value): Patch {
  return checkShape(patchSchema, reply, "invalid_input");
}

/** Guesses from the given tests stand in for sentences that nobody has read, so they go with the last of those. */
export function applyPatch(spec: Spec, patch: Patch): Spec {
  const unread = spec.unread.filter((_, at) => !patch.settled?.includes(at + 1));
  if (unread.length && (patch.params || patch.validator))
    refuse(`settled: with params or a validator, every sentence must be settled, and this is not: ${unread[0]?.quote}`);
  const dropped = patch.params ? [] : (patch.drop ?? []);
  const unknown = dropped.find((rule) => !spec.claims.some((claim) => claim.rule === rule));
  if (unknown !== undefined) refuse(`drop: there is no claim ${unknown}`);

  const added = [...new Set(patch.add)].map((rule): Claim => ({ rule, by: "model" }));
  const replaced = new Set([...dropped, ...added.map(({ rule }) => rule)]);
  const kept = spec.claims.filter((claim) => !replaced.has(claim.rule) && (unread.length > 0 || !isGuess(claim)));
  // The added claims come first, so that an error's claims[2] is the reply's add[2].
  const claims = patch.params ? added : [...added, ...kept];
  return checkShape(specSchema, { ...spec, params: patch.params ?? spec.params, claims, unread }, "invalid_input");
}
