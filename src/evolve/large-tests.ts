import { isPython, PROFILES } from "../domain/languages/index.js";
import { createRandom } from "../domain/random.js";
import type { Input } from "../domain/test.js";
import { childrenOf, type Value, view } from "../domain/value.js";
import { limitsOf } from "../grade/judge.js";
import type { CostlyShape } from "../spec/build/largest-inputs.js";
import { answerInputs } from "./answer-inputs.js";
import { doubtOf } from "./doubt.js";
import { earlierLargeInputs } from "./earlier-tests.js";
import { fillRow, quickly, type RunStyle, runSolution } from "./run-solution.js";
import { freshProposals } from "./screen-inputs.js";
import type { Candidate, Search } from "./search.js";
import { markSuspectAnswers } from "./suspect-answers.js";
import { markTies } from "./ties.js";
import { nearCorrect } from "./try-inputs.js";

// A large test must fail what is too slow for the stated limits, and pass every right solution, however plain.

const MAX_TESTS = 3;
const MAX_MISSES = 8;
const MAX_DOUBT = 0.15;
/** The references' margin: about a twentieth of the time limit, in steps where those are counted. */
const STEPS_PER_MS = 300;
const TIME_SHARE = { counted: 0.3, uncounted: 0.06 };
/** The lengths to fall back on, where the references lack that margin. */
const LENGTHS = [30_000, 10_000, 4000, 1400, 400, 120, 40];
/** At this length a quadratic solution takes an interpreter a minute, so a longer test would only cost more to run. */
const LONG_ENOUGH = 30_000;
/**
 * Between these lengths a quadratic solution, and then a cubic one, takes seconds. The limits do not show whether it
 * is meant to pass, so a test stays at the lower length.
 */
const UNCLEAR_LENGTHS = [
  [1400, 17_000],
  [120, 670],
] as const;
/** Shapes are ranked at this length, where even a slow solution is cheap to run. */
const PROBE_LENGTH = 120;
const PROBE_FUEL = 100_000;
const MAX_PROBED = 8;

function longestIn(value: Value): number {
  const seen = view(value);
  if (seen.kind === "str") return seen.value.length;
  const items = childrenOf(seen);
  return Math.max(items.length, ...items.slice(0, 3).map(longestIn));
}

/** The length of an input's longest list or text. */
function lengthOf(input: Input): number {
  if ("args" in input) return Math.max(0, ...input.args.map(longestIn));
  const lines = input.input.trimEnd().split("\n");
  const widths = lines.map((line) => (line.includes(" ") ? line.split(" ").length : line.length));
  return widths.reduce((most, width) => Math.max(most, width), lines.length - 2);
}

function build({ setup }: Search, shape: CostlyShape, length?: number): Input | undefined {
  return shape.build(createRandom(setup.settings.seed, setup.problem.id, shape.name), length);
}

/**
 * The costliest shapes first. Each solution, reference or not, votes for those on which it takes most steps, and a
 * solution that is slow outweighs many that are fast. Once a shape serves a solution, that one votes no more.
 */
async function rankShapes(search: Search, shapes: CostlyShape[]): Promise<CostlyShape[]> {
  const probes = shapes.flatMap((shape) => {
    const input = build(search, shape, PROBE_LENGTH);
    return input ? [{ shape, input }] : [];
  });
  const inputs = probes.map(({ input }) => input);
  const counted = [...search.setup.references, ...nearCorrect(search)].filter(
    ({ program }) => PROFILES[program.language].countsSteps,
  );
  let rows = await Promise.all(
    counted.slice(0, MAX_PROBED).map(async (solution) => {
      const outcomes = await runSolution(search, solution, inputs, quickly(PROBE_FUEL, inputs.length));
      return outcomes.map(({ status, steps = 0 }) => (status === "time_limit" ? PROBE_FUEL : steps));
    }),
  );
  const ranked: CostlyShape[] = [];
  const serves = (row: number[], at: number): boolean => (row[at] ?? 0) >= 0.7 * Math.max(...row);
  while (rows.length && probes.length) {
    const worths = probes.map((_, at) => rows.reduce((sum, row) => sum + (serves(row, at) ? Math.max(...row) : 0), 0));
    const best = worths.indexOf(Math.max(...worths));
    ranked.push(...probes.slice(best, best + 1).map(({ shape }) => shape));
    rows = rows.filter((row) => Math.max(...row) > 0 && !serves(row, best));
  }
  return [...new Set([...ranked, ...shapes])];
}

function withWideMargin({ setup }: Search, counted = false): RunStyle {
  const { cpuMs } = limitsOf(setup.problem);
  const share = counted ? TIME_SHARE.counted : TIME_SHARE.uncounted;
  return { probe: { fuel: cpuMs * STEPS_PER_MS + setup.fuel }, limits: { cpuMs: cpuMs * share }, maxTimeouts: 1 };
}

/** The input as a test, if every reference answers it alike and with a wide margin. The dearest goes first. */
async function answerLarge(search: Search, input: Input): Promise<Candidate | "slow" | undefined> {
  const round = Math.max(1, search.log.rounds.length);
  const [proposal] = await freshProposals(search, [{ input, proposer: "largest" }], round);
  if (!proposal || doubtOf(proposal) > MAX_DOUBT) return undefined;
  let candidate: Candidate | undefined;
  for (const reference of search.setup.references.toReversed()) {
    const style = withWideMargin(search, PROFILES[reference.program.language].countsSteps);
    if (candidate) await fillRow(search, reference, [candidate], style);
    else [candidate] = await answerInputs(search, [reference], [proposal], () => style, true);
    if (!candidate || !search.matrix.passes(reference, candidate)) return "slow";
  }
  return candidate && Object.assign(candidate, { heavy: true, large: true });
}

/** Up to `count` tests in the costliest shapes, each as long as the limits and the references' margin allow. */
async function searchLarge(search: Search, count: number): Promise<Candidate[]> {
  const { space, references } = search.setup;
  const found: Candidate[] = [];
  if (!space?.costlyShapes.length) return found;
  const interpreted = references.every(({ program }) => isPython(program.language));
  let [most, misses] = [Number.POSITIVE_INFINITY, 0];
  for (const shape of await rankShapes(search, space.costlyShapes)) {
    while (found.length < count && misses < MAX_MISSES) {
      const input = build(search, shape, Number.isFinite(most) ? most : undefined);
      if (!input) break;
      const length = lengthOf(input);
      const [clear] = UNCLEAR_LENGTHS.find(([low, high]) => length > 1.1 * low && length < high) ?? [];
      if (clear && !Number.isFinite(most)) {
        most = clear;
        continue;
      }
      const answer = await answerLarge(search, input);
      if (typeof answer === "object") found.push(answer);
      else misses++;
      if (typeof answer === "object" && interpreted) most = Math.min(most, LONG_ENOUGH);
      const shorter = LENGTHS.find((one) => one < Math.min(length, most));
      if (answer !== "slow" || !shorter) break;
      most = shorter;
    }
  }
  return found;
}

/** The tests that are there to fail slow solutions: those of an earlier evolve that still hold, and new ones. */
export async function largeTests(search: Search): Promise<Candidate[]> {
  const { voting, settings } = search.setup;
  const count = Math.min(MAX_TESTS, Math.floor(settings.max_tests / 12));
  if (voting || count < 1) return [];
  const kept: Candidate[] = [];
  for (const input of (await earlierLargeInputs(search)).slice(0, count)) {
    const answer = await answerLarge(search, input);
    if (typeof answer === "object") kept.push(answer);
  }
  if (settings.rounds > 0 && kept.length < count) kept.push(...(await searchLarge(search, count - kept.length)));
  markSuspectAnswers(search, kept);
  await markTies(search, kept);
  search.candidates.push(...kept);
  return kept;
}
