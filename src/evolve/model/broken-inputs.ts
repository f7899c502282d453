import type { Input } from "../../domain/test.js";
import { keyOf } from "../answers.js";
import { runSolution } from "../run-solution.js";
import type { Search } from "../search.js";

const NUMBER = /(?<!\S)-?\d+(?!\S)/;

function damaged(seed: Input): Input[] {
  if ("args" in seed) {
    const { args } = seed;
    const mistyped = args.map((arg, at) => args.with(at, typeof arg === "string" ? 7 : "oops"));
    return [args.slice(0, -1), [...args, 0, 0, 0], ...mistyped].map((changed) => ({ args: changed }));
  }
  const text = seed.input.trimEnd();
  const texts = ["", `${text.replace(/\s*\S+$/, "")}\n`, `${text.replace(NUMBER, "oops")}\n`, `${text}\n? ? ?\n`];
  return texts.map((input) => ({ input }));
}

/**
 * Given inputs with parts cut, added or mistyped. Such damage can leave an input legal, as when the input is free
 * text. So only `plainly` must be refused: those that crash the reference, or that lack the opening number.
 */
export async function brokenInputs(search: Search, seeds: Input[]): Promise<{ all: Input[]; plainly: Input[] }> {
  const known = new Set(seeds.map(keyOf));
  const made = new Map(
    seeds
      .slice(0, 3)
      .flatMap(damaged)
      .map((input) => [keyOf(input), input]),
  );
  const all = [...made].flatMap(([key, input]) => (known.has(key) ? [] : [input]));
  const [reference] = search.setup.references;
  const outcomes = reference ? await runSolution(search, reference, all, { maxTimeouts: 1 }) : [];
  const opensWithCount = (input: Input): boolean => "input" in input && /^\s*-?\d+\s+\S/.test(input.input);
  const lacksNumber = (input: Input): boolean => "input" in input && /^\s*(?:$|oops)/.test(input.input);
  const isNumeric = seeds.every(opensWithCount);
  const crashes = (at: number): boolean => outcomes[at]?.status === "runtime_error";
  return { all, plainly: all.filter((input, at) => crashes(at) || (isNumeric && lacksNumber(input))) };
}
