/** Writes a problem's spec from its statement, its signature and its given inputs. */
import { NearmissError } from "../../domain/errors.js";
import { isStdio, type Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { Claim, Field, Spec } from "../../domain/spec.js";
import type { Input } from "../../domain/test.js";
import type { Value } from "../../domain/value.js";
import type { Constants } from "../../spec/build/styles.js";
import { ruleHolds } from "../../spec/check.js";
import { compileSpec, type Model } from "../../spec/compile-spec.js";
import { type Rule, rulesOf } from "../../spec/model.js";
import { parseRule } from "../../spec/parse-rule.js";
import { PROPERTIES } from "../../spec/properties/index.js";
import { statedRanges } from "../../spec/ranges.js";
import { showRule } from "../../spec/show-rule.js";
import { labelsOf, valuesOnLines } from "../../spec/wire/lines.js";
import { callFields } from "./calls/call-fields.js";
import { callFormat, columnsIn, withoutRowNames } from "./calls/call-names.js";
import { callStatement } from "./calls/call-statement.js";
import { type Parameter, readParameters } from "./calls/signature.js";
import { constantsOf } from "./constants.js";
import { fieldsOf } from "./format/fields-of.js";
import { type InferredFormat, inferFormat } from "./format/infer-format.js";
import type { Ask } from "./format/probe-layout.js";
import { edgeList } from "./rules/edge-list.js";
import { isCoincidence } from "./rules/habits.js";
import { readRules } from "./rules/read-rules.js";
import type { Evidence, Shared } from "./shared/shared.js";
import { candidatesFrom, sharedClaims } from "./shared/shared-claims.js";
import { quoterOf } from "./statement/quotes.js";
import { readStatement, type Statement } from "./statement/sections.js";

/** Stands in where no layout fits: lines of text, none of which may change unless a validator allows it. */
const UNKNOWN_LAYOUT: Spec = {
  version: 1,
  wire: "stdin",
  params: [{ name: "lines", type: "list", of: { type: "text", line: true, spaces: true } }],
  claims: [],
  unread: [{ quote: "(no layout that fits the given inputs was found)", keeps: ["lines"] }],
};

/** The types of an input, before any claim about its values. */
interface Typed {
  model: Model;
  statement: Statement;
  /** The same columns, with the names and counts that the statement uses. */
  format: InferredFormat;
  implied: Rule[];
}

const bare = (wire: Spec["wire"], params: Field[]): Spec => ({ version: 1, wire, params, claims: [], unread: [] });

function typedCalls(problem: Problem, calls: Value[][], parameters: Parameter[], given: Input[]): Typed {
  const text = problem.statement ?? problem.prompt ?? "";
  const statement = callStatement(text, problem.entry_point ?? "", parameters);
  const params = callFields(calls, parameters, (list) => columnsIn(statement, list));
  const model = compileSpec(bare(isStdio(problem) ? "lines" : "call", params), given);
  return { model, statement: withoutRowNames(statement, model), ...callFormat(model, statement) };
}

async function typedStdin(problem: Problem, given: Input[], ask?: Ask): Promise<Typed | undefined> {
  const inputs = given.flatMap((one) => ("input" in one ? [one.input] : []));
  const statement = readStatement(problem.statement ?? "");
  const calls = inputs.map(valuesOnLines);
  const literal =
    inputs.some((input) => /^(?:\w+ ?= ?)?["[]/m.test(input)) && !/bracket/i.test(statement.lines.input.join());
  if (literal && calls.every((args) => args !== undefined)) {
    const example = [...statement.lines.examples, ...statement.lines.input].find((line) => /^\w+ = /.test(line)) ?? "";
    const shown = [...example.matchAll(/(\w+) = /g)].map((match) => match[1]);
    const parameters = labelsOf(inputs[0] ?? "").map((label, at) => ({
      name: /\w+/.exec(label)?.[0] ?? shown[at] ?? "",
    }));
    return typedCalls(problem, calls, parameters, given);
  }
  const format = inputs.some((input) => input.trim()) ? await inferFormat(statement, inputs, ask) : undefined;
  const model = format && attempt(() => compileSpec(bare("stdin", fieldsOf(format)), given));
  return format && model?.samples.length === given.length ? { model, statement, format, implied: [] } : undefined;
}

/** Nothing where the engine refuses what the reader made of a statement. */
function attempt<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof NearmissError && error.code === "invalid_input") return undefined;
    throw error;
  }
}

function specOf({ model, statement, format, implied }: Typed, problem: Problem, references: Program[]): Spec {
  const parsed = new Map<string, { rules: Rule[]; share: number } | undefined>();
  function tried(text: string): { rules: Rule[]; share: number } | undefined {
    if (parsed.has(text)) return parsed.get(text);
    const rules = attempt(() => parseRule(model, text));
    const broken = model.samples.filter((values) => !rules?.every((rule) => ruleHolds(model, rule, values)));
    return parsed.set(text, rules && { rules, share: broken.length / model.samples.length }).get(text);
  }

  const prose = statement.sentences.map(({ text }) => text.toLowerCase()).join(" ");
  const code = references.map((reference) => reference.code.replace(/("""|''')[\s\S]*?\1/g, "")).join("\n");
  function evidenceOf(claims: Claim[]): Evidence {
    const rules = claims.flatMap(({ rule }) => tried(rule)?.rules ?? []);
    const confining = rulesOf(rules, "property").filter(
      ({ property }) => property === "alphabet" || PROPERTIES[property]?.confines,
    );
    const confined = new Set(
      confining.flatMap(({ property, names }) => (property === "graph" ? names : names.slice(0, 1))),
    );
    return { model, prose, code, stated: statedRanges(model, rules), confined };
  }
  const sharedGiven = (evidence: Evidence, rules: Rule[]): Shared[] =>
    candidatesFrom(evidence, edgeList(format, rules)).filter(
      (one) => !isCoincidence(one, evidence) && tried(one.rule)?.share === 0,
    );

  const reading = readRules(format, statement, {
    breaking: (rule) => tried(rule)?.share,
    shared: sharedGiven(evidenceOf([]), []),
  });
  const stated = [
    ...implied.map((rule): Claim => ({ rule: showRule(format, rule), by: "statement" })),
    ...reading.claims,
  ];
  const evidence = evidenceOf(stated);
  const shared = [
    ...reading.habits,
    ...sharedClaims(sharedGiven(evidence, reading.rules), evidence, reading.unread),
  ].sort((a, b) => (a.doubt ?? 1) - (b.doubt ?? 1));
  const claims = new Map(
    [...stated, ...shared.filter(({ rule }) => !stated.some((one) => one.rule === rule))].map((one) => [one.rule, one]),
  );
  const quoted = quoterOf(problem.statement ?? problem.prompt ?? "");
  return {
    ...model.spec,
    claims: [...claims.values()].map((claim) => ({
      ...claim,
      quote: claim.quote && quoted(claim.quote),
    })),
    answer_limit: reading.answerLimit?.toString(),
    unread: reading.unread.map((one) => ({ ...one, quote: quoted(one.quote) })),
  };
}

export interface Aids {
  /** The function's parameters, where the references do not show them. */
  signature?: Parameter[];
  /** Runs a reference on stdin. */
  ask?: Ask;
}

/** `given` are inputs that are known to be legal; there is at least one. */
export async function readSpec(
  problem: Problem,
  references: Program[],
  given: Input[],
  { signature, ask }: Aids = {},
): Promise<Spec> {
  let typed: Typed | undefined;
  if (isStdio(problem)) typed = await typedStdin(problem, given, ask);
  else {
    const prompt = problem.prompt ? [{ language: problem.language ?? "python", code: problem.prompt }] : [];
    const parameters = signature ?? (await readParameters([...prompt, ...references], problem.entry_point ?? ""));
    typed = typedCalls(
      problem,
      given.flatMap((one) => ("args" in one ? [one.args] : [])),
      parameters,
      given,
    );
  }
  // As it would be stored, with no field that is undefined.
  return JSON.parse(JSON.stringify(typed ? specOf(typed, problem, references) : UNKNOWN_LAYOUT));
}

export function readConstants(problem: Problem, references: Program[]): Constants {
  const text = problem.statement ?? problem.prompt ?? "";
  const statement = isStdio(problem) ? readStatement(text) : callStatement(text, problem.entry_point ?? "", []);
  return constantsOf(statement, [...references, ...problem.solutions]);
}
