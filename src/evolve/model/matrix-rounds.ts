import { isStdio } from "../../domain/problem.js";
import { createRandom } from "../../domain/random.js";
import { showInput } from "../../domain/test.js";
import { admit } from "../admit.js";
import { cut } from "../answers.js";
import { isLight } from "../budget.js";
import { nextRound } from "../rounds.js";
import { faultStyle, fillRow } from "../run-solution.js";
import type { PoolSolution, Search } from "../search.js";
import { adversarialFive, discriminativeFive, type Row } from "./choose-five.js";
import type { Consultation } from "./consultation.js";
import { commonSlots, showProgram } from "./describe.js";
import { playPaidRound } from "./paid-round.js";
import { readInputs } from "./read-reply.js";

const INPUTS_PER_PROMPT = 20;
const MAX_TESTS_SHOWN = 40;
/** The rounds end after this many in a row that neither catch a solution nor tell two apart. */
const PATIENCE = 2;
const CHOICES = [
  ["adversarial", adversarialFive],
  ["discriminative", discriminativeFive],
] as const;

/** Every solution's full row. They are shuffled, so that ties bring other solutions into each round's prompts. */
async function passMatrix(search: Search): Promise<Row<PoolSolution>[]> {
  const candidates = admit(search).filter(isLight);
  await Promise.all(search.pool.map((solution) => fillRow(search, solution, candidates, faultStyle(search, 3))));
  const random = createRandom(search.setup.settings.seed, "matrix", nextRound(search));
  const admitted = admit(search);
  return random.shuffled(search.pool).map((item) => ({ item, vector: search.matrix.row(item, admitted) }));
}

function matrixSlots(search: Search, five: PoolSolution[]): Record<string, string> {
  const rows = admit(search).map((candidate) => ({
    marks: five.map((solution) =>
      search.matrix.fails(solution, candidate) ? "F" : search.matrix.passes(solution, candidate) ? "P" : "?",
    ),
    input: cut(
      candidate.input && "input" in candidate.input ? JSON.stringify(candidate.input.input) : showInput(candidate.test),
    ),
  }));
  const telling = rows.toSorted((a, b) => new Set(b.marks).size - new Set(a.marks).size).slice(0, MAX_TESTS_SHOWN);
  const header = `${five.map((_, at) => at + 1).join(" ")}  test`;
  return {
    ...commonSlots(search),
    count: String(INPUTS_PER_PROMPT),
    solutions: five.map(({ program }, at) => `### Solution ${at + 1}\n\n${showProgram(program)}`).join("\n\n"),
    matrix: [header, ...telling.map(({ marks, input }) => `${marks.join(" ")}  ${input.replaceAll("\n", "; ")}`)].join(
      "\n",
    ),
  };
}

/** EvolveCoder's rounds: two prompts, each with five solutions, the tests and their pass matrix. */
export async function playMatrixRounds(search: Search, model: Consultation): Promise<void> {
  const behaviours = (rows: Row<PoolSolution>[]): number => new Set(rows.map(({ vector }) => vector)).size;
  let rows = await passMatrix(search);
  let barren = 0;
  for (let round = 0; round < search.setup.settings.rounds && barren < PATIENCE && rows.length; round++) {
    const proposals = [];
    for (const [proposer, choose] of CHOICES) {
      const prompt = model.prompt(`${proposer}-tests`, matrixSlots(search, choose(rows)));
      const [inputs = []] = await model.ask(proposer, [prompt], (text) =>
        readInputs(text, isStdio(search.setup.problem)),
      );
      proposals.push(...inputs.map((input) => ({ input, proposer })));
    }
    const before = behaviours(rows);
    const kills = await playPaidRound(search, proposals);
    rows = await passMatrix(search);
    barren = kills > 0 || behaviours(rows) > before ? 0 : barren + 1;
  }
}
