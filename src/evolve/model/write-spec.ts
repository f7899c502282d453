import { isStdio, type Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { Spec } from "../../domain/spec.js";
import type { Input } from "../../domain/test.js";
import type { Value } from "../../domain/value.js";
import { checkSpec, compileSpec } from "../../spec/compile-spec.js";
import { keyOf, showOutcome } from "../answers.js";
import { buildInputSpace } from "../build-input-space.js";
import { faultStyle, runSolution } from "../run-solution.js";
import type { Search, Setup } from "../search.js";
import { askUntilSound } from "./ask-until-sound.js";
import type { Consultation } from "./consultation.js";
import { commonSlots, fenced, hasStatement, quoted } from "./describe.js";
import { givenRefused, legalInputs } from "./legal-inputs.js";
import { readInput, readJson } from "./read-reply.js";
import { builtSample, freshInputs, generatedSample, MAX_CHARACTERS, SEEDS, screened } from "./sample-inputs.js";
import { applyPatch, PATCH_SCHEMA, type Patch, PROPERTY_CARD, readPatch, showSpec } from "./spec-patch.js";

/** Each input is checked again in the search, so a generator's few bad ones only waste a little work. */
const LEAST_GENERATED = 0.6 * SEEDS.length;
/** A reference may have a fault of its own, but one that crashes more often than this is being given illegal inputs. */
const MOST_CRASHES = 0.1;
/** Where a validator lets through less than this share of the spec's inputs, the search would starve. */
const LEAST_YIELD = 0.15;

/** The search as it would be with the patch. It shares the log and the pool, so it is only for trying inputs. */
async function patched(search: Search, spec: Spec, patch: Patch): Promise<Search> {
  const { problem: before, references, settings } = search.setup;
  const written = (code: string | null | undefined): Program | undefined =>
    code?.trim() ? { language: "python", code, written_by: settings.model } : undefined;
  const problem: Problem = {
    ...before,
    spec: applyPatch(spec, patch),
    validator: before.validator ?? written(patch.validator),
    generator: before.generator ?? written(patch.generator),
  };
  const given = legalInputs(search);
  checkSpec(problem.spec as Spec, given);
  const programs = references.map(({ program }) => program);
  return { ...search, setup: { ...search.setup, problem, space: await buildInputSpace(problem, programs, given) } };
}

/** A model that cannot tell a legal input from an illegal one has not read the statement, whatever it has settled. */
async function ownExamples(trial: Search, patch: Patch): Promise<string[]> {
  const { problem } = trial.setup;
  const given = legalInputs(trial);
  const [legal, illegal] = [patch.legal, patch.illegal].map((one) => readInput(one as Value, isStdio(problem))[0]);
  if (!legal || !illegal) return ["legal and illegal must each be one input, in the form described."];
  const isGiven = (input: Input): boolean => given.some((one) => keyOf(one) === keyOf(input));
  const { refused } = await screened(trial, [legal, illegal]);
  const reasonFor = (input: Input): string | undefined => refused.find((one) => one.input === input)?.reason;
  return [
    isGiven(legal) && "Your legal input is one of the problem's own tests. Give a new one.",
    reasonFor(legal) && `Your legal input is refused: ${reasonFor(legal)}.`,
    !reasonFor(illegal) && "Your illegal input is accepted.",
    !compileSpec(problem.spec as Spec, given).wire.read(illegal) && "Your illegal input does not fit params.",
  ].filter((complaint) => typeof complaint === "string");
}

async function crashesOn(trial: Search, inputs: Input[]): Promise<string[]> {
  const [reference] = trial.setup.references;
  const outcomes = reference ? await runSolution(trial, reference, inputs, faultStyle(trial, 2)) : [];
  const crashes = outcomes.flatMap((outcome, at) =>
    outcome.status === "runtime_error"
      ? [`The spec allows ${quoted(inputs[at] as Input)}, on which a right solution crashes: ${showOutcome(outcome)}`]
      : [],
  );
  return crashes.length > MOST_CRASHES * inputs.length ? crashes : [];
}

/** Whether the spec and the generator give new inputs that the reference answers. */
async function yieldOf(trial: Search, patch: Patch): Promise<string[]> {
  const [built, generated] = [await builtSample(trial), await generatedSample(trial)];
  if (patch.generator?.trim() && generated.legal.length < LEAST_GENERATED) {
    return [
      `The generator gives a legal input for only ${generated.legal.length} of the seeds 0 to ${SEEDS.length - 1}.`,
      ...generated.refused.map(({ input, reason }) => `It gives ${quoted(input)}, but ${reason}.`),
    ];
  }
  const fresh = freshInputs(trial, built, generated);
  const starves = !generated.legal.length && built.legal.length < LEAST_YIELD * built.refused.length;
  if (!fresh.length || starves) return ["Hardly any new, small input could be built from it. Add a generator."];
  return crashesOn(trial, fresh);
}

async function examine(trial: Search, patch: Patch): Promise<string[]> {
  const { validator } = trial.setup.problem;
  const refusals = validator?.written_by ? await givenRefused(trial, validator) : [];
  return refusals.length ? refusals : [...(await ownExamples(trial, patch)), ...(await yieldOf(trial, patch))];
}

export interface Reading {
  /** It holds the problem with the model's spec, and its input space. */
  setup: Setup;
  severalAnswers: boolean;
}

/** A spec that the problem already has is never rewritten. */
export async function writeSpec(search: Search, model: Consultation): Promise<Reading | undefined> {
  const { problem, references, settings } = search.setup;
  if (problem.spec || !settings.validity || !hasStatement(problem)) return undefined;
  const programs = references.map(({ program }) => program);
  const space = search.setup.space ?? (await buildInputSpace(problem, programs, legalInputs(search)));
  if (!space) return undefined;
  const slots = { spec: showSpec(space.spec), properties: PROPERTY_CARD, max_characters: String(MAX_CHARACTERS) };
  return askUntilSound(model, {
    step: "spec",
    prompt: model.prompt("spec", { ...commonSlots(search), ...slots }),
    schema: PATCH_SCHEMA,
    read: (reply) => readJson(reply)[0],
    show: (reply) => fenced(JSON.stringify(reply), "json"),
    async examine(reply) {
      const patch = readPatch(reply);
      const trial = await patched(search, space.spec, patch);
      const result = { setup: trial.setup, severalAnswers: patch.several_answers === true };
      return { result, complaints: await examine(trial, patch) };
    },
  });
}
