import type { Program } from "../../domain/program.js";
import type { Input } from "../../domain/test.js";
import { runValidator } from "../../grade/helper-programs.js";
import { limitsOf } from "../../grade/judge.js";
import { showOutcome, sizeOf } from "../answers.js";
import { givenInputs } from "../build-input-space.js";
import { runOptions } from "../run-solution.js";
import type { Search } from "../search.js";
import { quoted } from "./describe.js";

const MAX_SHOWN = 3;

/** Inputs known to be legal, smallest first. A search that was blocked early has collected none. */
export function legalInputs({ setup }: Search): Input[] {
  return (setup.seeds.length ? setup.seeds : givenInputs(setup.problem)).toSorted((a, b) => sizeOf(a) - sizeOf(b));
}

export function validate(search: Search, validator: Program, inputs: Input[]): Promise<boolean[]> {
  return runValidator(search.setup.context.sandbox, validator, inputs, runOptions(search));
}

/** A complaint for each of the first few given inputs that a validator refuses. */
export async function givenRefused(search: Search, program: Program): Promise<string[]> {
  const legal = legalInputs(search);
  const valid = await validate(search, program, legal);
  const refused = legal.filter((_, at) => !valid[at]).slice(0, MAX_SHOWN);
  if (!refused.length) return [];
  // `runValidator` says only no, and a repair needs the exception.
  const cases = refused.map((input) => ({ args: ["input" in input ? input.input : input.args] }));
  const request = { program, entryPoint: "validate", cases, limits: limitsOf({}) };
  const outcomes = await search.setup.context.sandbox.run(request, runOptions(search));
  return outcomes.map((outcome, at) => {
    const reason = `${outcome.status === "ok" ? "it returned " : ""}${showOutcome(outcome)}`;
    return `The validator refuses ${quoted(refused[at] as Input)}, which is one of the problem's own tests: ${reason}`;
  });
}
