import { expect } from "vitest";
import { createRandom } from "../../../src/domain/random.js";
import type { StdioInput } from "../../../src/domain/test.js";
import { buildInputSpace } from "../../../src/evolve/build-input-space.js";
import type { InputSpace } from "../../../src/evolve/input-space.js";
import type { Sandbox } from "../../../src/sandbox/run.js";

/** In inputs, " / " is a line break. */
export interface WordingCase {
  statement: string;
  samples: string[];
  legal: string[];
  illegal: string[];
  /** A part of each sentence that must be reported as not understood. */
  unread?: string[];
}

export const input = (text: string): StdioInput => ({ input: `${text.replaceAll(" / ", "\n")}\n` });

export const prose = (told: string, story = "Solve the task."): string =>
  `${story}\n\nInput\n\n${told}\n\nOutput\n\nPrint the answer.`;

export const drawn = (block: string, constraints: string[], story = "Solve the task."): string =>
  `${story}\n\nConstraints\n\n${constraints.map((line) => `- ${line}`).join("\n")}\n\nInput\n\nInput is given from Standard Input in the following format:\n${block.replaceAll(" / ", "\n")}\n\nOutput\n\nPrint the answer.`;

export function spaceOf(statement: string, samples: string[], code?: string, sandbox?: Sandbox): Promise<InputSpace> {
  const tests = samples.map((sample) => ({ ...input(sample), output: "" }));
  return buildInputSpace(
    { id: "case", statement, tests, solutions: [] },
    code ? [{ language: code.includes("#include") ? "cpp" : "python", code }] : [],
    samples.map(input),
    sandbox && { sandbox },
  );
}

export async function proposals(space: InputSpace, samples: string[], count: number, seed = 1): Promise<StdioInput[]> {
  const context = { round: 1, count, random: createRandom(seed), parents: samples.map(input) };
  return (await Promise.all(space.proposers.map((proposer) => proposer.propose(context)))).flat();
}

export async function checkWording({ statement, samples, legal, illegal, unread = [] }: WordingCase): Promise<void> {
  const space = await spaceOf(statement, samples);
  const model = space.description.join(" | ");
  const isIllegal = (one: StdioInput): boolean => space.assess(one).standing === "illegal";
  expect(
    [...samples, ...legal].filter((text) => isIllegal(input(text))),
    model,
  ).toEqual([]);
  expect(
    illegal.filter((text) => !isIllegal(input(text))),
    model,
  ).toEqual([]);
  expect(space.unread, model).toEqual(unread.map((part) => expect.stringContaining(part)));
  if (!unread.length) expect((await proposals(space, samples, 2)).length, model).toBeGreaterThan(1);
}
