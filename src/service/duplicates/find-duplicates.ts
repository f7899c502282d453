import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
import { streamProblems } from "../../store/problems.js";
import type { Service } from "../service.js";
import { type Fingerprint, fingerprintOf } from "./fingerprint.js";
import { dropTemplates, type Likeness, ProblemIndex } from "./similar-pairs.js";

const DEFAULT_SIMILARITY = 0.7;
const PROBLEMS_A_TURN = 200;

export const similaritySchema = z.coerce
  .number()
  .min(0.3)
  .max(1)
  .describe("The share of its phrases that a statement must have in common with another. Default: 0.7");

const likeness = { similarity: z.number(), by: z.enum(["statement", "tests"]) };

export const duplicatesSchema = z.object({
  dataset: z.string(),
  problems: z.int(),
  groups: z
    .array(z.array(z.object({ id: z.string(), like: z.string(), ...likeness })))
    .describe("Near-duplicates in import order, each with the problem that it is most like"),
  overlaps: z
    .array(z.object({ id: z.string(), dataset: z.string(), like: z.string(), ...likeness }))
    .describe("Problems that another dataset also has"),
});
export type Duplicates = z.infer<typeof duplicatesSchema>;

export interface Comparison {
  /** Compare the dataset's problems with each other. */
  within: boolean;
  against: string[];
  similarity?: number;
  signal?: AbortSignal;
}

type Match = Likeness & { other: Fingerprint };

async function fingerprintsOf({ store }: Service, dataset: string, signal?: AbortSignal): Promise<Fingerprint[]> {
  const prints: Fingerprint[] = [];
  // Tests that evolve added would differ between two copies of a problem.
  for await (const { problem } of streamProblems(store, dataset, { suite: "imported" })) {
    signal?.throwIfAborted();
    prints.push(fingerprintOf(dataset, problem));
  }
  dropTemplates(prints);
  return prints;
}

async function eachMatch(
  asked: Fingerprint[],
  indexed: Fingerprint[],
  { similarity = DEFAULT_SIMILARITY, signal }: Comparison,
  found: (print: Fingerprint, other: Fingerprint, likeness: Likeness) => void,
): Promise<void> {
  const index = new ProblemIndex(indexed);
  for (const [at, print] of asked.entries()) {
    // A server goes on grading meanwhile.
    if (at % PROBLEMS_A_TURN === 0) await nextTurn(undefined, { signal });
    for (const [other, likeness] of index.matches(print, similarity)) found(print, other, likeness);
  }
}

function keepBest(best: Map<Fingerprint, Match>, print: Fingerprint, other: Fingerprint, likeness: Likeness): void {
  if (likeness.similarity > (best.get(print)?.similarity ?? 0)) best.set(print, { ...likeness, other });
}

function describe({ id }: Fingerprint, { other, similarity, by }: Match): Duplicates["groups"][number][number] {
  return { id, like: other.id, similarity: Math.round(similarity * 1000) / 1000, by };
}

async function groupsOf(prints: Fingerprint[], comparison: Comparison): Promise<Duplicates["groups"]> {
  const best = new Map<Fingerprint, Match>();
  const parents = new Map<Fingerprint, Fingerprint>();
  function rootOf(print: Fingerprint): Fingerprint {
    let root = print;
    while (parents.has(root)) root = parents.get(root) as Fingerprint;
    if (root !== print) parents.set(print, root);
    return root;
  }
  await eachMatch(prints, prints, comparison, (print, other, likeness) => {
    keepBest(best, print, other, likeness);
    keepBest(best, other, print, likeness);
    if (rootOf(print) !== rootOf(other)) parents.set(rootOf(print), rootOf(other));
  });
  const groups = new Map<Fingerprint, Duplicates["groups"][number]>();
  for (const print of prints) {
    const match = best.get(print);
    if (!match) continue;
    const group = groups.get(rootOf(print)) ?? [];
    groups.set(rootOf(print), group);
    group.push(describe(print, match));
  }
  return [...groups.values()];
}

async function overlapsOf(
  own: Fingerprint[],
  others: Fingerprint[],
  comparison: Comparison,
): Promise<Duplicates["overlaps"]> {
  const best = new Map<Fingerprint, Match>();
  // In both directions, since either statement may be a part of the other.
  await eachMatch(own, others, comparison, (print, other, likeness) => keepBest(best, print, other, likeness));
  await eachMatch(others, own, comparison, (other, print, likeness) => keepBest(best, print, other, likeness));
  return own.flatMap((print) => {
    const match = best.get(print);
    return match ? { ...describe(print, match), dataset: match.other.dataset } : [];
  });
}

/** A dataset's near-duplicates and its overlap with others, and the ids of all its problems. */
export async function compareProblems(
  service: Service,
  dataset: string,
  comparison: Comparison,
): Promise<Duplicates & { ids: string[] }> {
  const { within, against, signal } = comparison;
  if (against.includes(dataset)) throw new NearmissError("bad_request", "a dataset overlaps itself: name another one");
  const own = await fingerprintsOf(service, dataset, signal);
  const overlaps: Duplicates["overlaps"][] = [];
  for (const other of against)
    overlaps.push(await overlapsOf(own, await fingerprintsOf(service, other, signal), comparison));
  return {
    dataset,
    problems: own.length,
    groups: within ? await groupsOf(own, comparison) : [],
    overlaps: overlaps.flat(),
    ids: own.map(({ id }) => id),
  };
}
