import { NearmissError } from "../domain/errors.js";
import type { Claim, Spec } from "../domain/spec.js";
import { type Input, showInput } from "../domain/test.js";
import { ruleHolds } from "./check.js";
import { referencesIn } from "./expression.js";
import { inField, type LaidOut, layOut, type Shape } from "./fields.js";
import type { Rule, Values } from "./model.js";
import { parseRule } from "./parse-rule.js";
import { scalarsIn } from "./values.js";
import { callWire } from "./wire/call.js";
import { linesWire } from "./wire/lines.js";
import { stdinWire } from "./wire/stdin.js";
import type { Wire } from "./wire/wire.js";

const MAX_SHOWN = 120;

export interface CompiledClaim extends Claim {
  rules: Rule[];
  doubt: number;
}

/** A spec, ready to check and to build inputs. */
export interface Model extends LaidOut {
  spec: Spec;
  wire: Wire;
  claims: CompiledClaim[];
  /** The given inputs that have the spec's types. */
  samples: Values[];
  /** The columns that keep the values of a given input, since a sentence about them is unread. */
  kept: string[];
}

const withInner = (shape: Shape): Shape[] => [shape, ...shape.inner.flatMap(withInner)];

/** The columns that a field covers, with the lengths and tags that give them their shape. */
function columnsOf({ shapes, variables }: LaidOut, name: string): string[] {
  const parts = shapes
    .flatMap(withInner)
    .filter((shape) => shape.name === name)
    .flatMap(withInner);
  if (!parts.length) throw new NearmissError("invalid_input", `no field is named ${name}`);
  const own = parts.flatMap((part) => [part.name, part.on ?? ""]).flatMap((one) => variables.get(one) ?? []);
  const counts = own.flatMap(({ loops }) => loops.flatMap(({ count }) => referencesIn(count)));
  return [...own, ...counts].map((one) => one.name);
}

/** `given` are inputs that are known to be legal. Throws an error that names the field where the spec is malformed. */
export function compileSpec(spec: Spec, given: readonly Input[]): Model {
  const texts = given.flatMap((input) => ("input" in input ? [input.input] : []));
  const kind = spec.wire ?? (texts.length ? "stdin" : "call");
  if (given.length && (kind === "call") === texts.length > 0)
    throw new NearmissError("invalid_input", `wire: this problem's tests are ${texts.length ? "on stdin" : "calls"}`);
  const format = layOut(spec.params, kind === "stdin");
  const wire = kind === "call" ? callWire(format) : (kind === "stdin" ? stdinWire : linesWire)(format, texts);
  const samples = given.flatMap((input) => wire.read(input) ?? []);
  for (const one of format.variables.values()) {
    one.seen = samples.flatMap((values) => scalarsIn(values.get(one.name)));
    if (one.options?.length === 0) one.options = [...new Set(one.seen.map(String))];
  }
  const claims = spec.claims.map((claim, at) => ({
    ...claim,
    doubt: claim.doubt ?? 1,
    rules: inField(`claims[${at}].rule`, () => parseRule(format, claim.rule)),
  }));
  const kept = spec.unread.flatMap(({ keeps }, at) =>
    inField(`unread[${at}].keeps`, () => keeps.flatMap((name) => columnsOf(format, name))),
  );
  return { ...format, spec, wire, claims, samples, kept: [...new Set(kept)] };
}

export function brokenClaims(model: Model, values: Values): CompiledClaim[] {
  return model.claims.filter(({ rules }) => !rules.every((rule) => ruleHolds(model, rule, values)));
}

export interface Refusal {
  /** The claim that the input breaks. Absent where it does not have the types and the layout. */
  claim?: CompiledClaim;
  message: string;
}

/** Why the spec calls given inputs illegal: once for each claim, with the first input that breaks it. */
export function refusals(model: Model, given: readonly Input[]): Refusal[] {
  const found = new Map<CompiledClaim | undefined, string>();
  for (const input of given) {
    const values = model.wire.read(input);
    const broken = values ? brokenClaims(model, values).filter(({ doubt }) => doubt === 1) : [undefined];
    for (const claim of broken.filter((one) => !found.has(one))) {
      const shown = JSON.stringify(showInput(input).slice(0, MAX_SHOWN));
      const fault = claim ? `breaks claims[${model.claims.indexOf(claim)}], ${claim.rule}` : "does not fit params";
      found.set(claim, `the given input ${shown} ${fault}`);
    }
  }
  return [...found].map(([claim, message]) => ({ claim, message }));
}

/** Throws where a spec is malformed, or refuses a given input by any claim but the statement's own. */
export function checkSpec(spec: Spec, given: readonly Input[]): void {
  const refusal = refusals(compileSpec(spec, given), given).find(({ claim }) => claim?.by !== "statement");
  if (refusal) throw new NearmissError("invalid_input", refusal.message);
}
