import { describe, expect, it } from "vitest";
import { createRandom } from "../../src/domain/random.js";
import { admit, refusals } from "../../src/evolve/admit.js";
import { KillMatrix } from "../../src/evolve/kill-matrix.js";
import { emptySearch } from "../../src/evolve/search.js";

const STATUSES = { F: "ok", C: "runtime_error", T: "time_limit" };

/** Each candidate's `votes` has a letter for each voter: P passes, F is wrong, C crashes, T runs long, - was not run. */
function searchOf(candidates, { references = 1, validity = true, unanswered = [] } = {}) {
  const assessed = ({ doubts = {} }) => ({
    assessment: { standing: "stated", reason: "", traits: Object.keys(doubts), doubts },
    validated: false,
  });
  const trusted = Array.from({ length: references }, () => ({ origin: "reference" }));
  const search = emptySearch({ settings: { validity }, references: trusted, voting: false });
  search.pool = [...(candidates[0].votes ?? "")].map(() => ({ origin: "unlabelled", votes: true }));
  search.unanswered = unanswered.map(assessed);
  search.candidates.push({ given: true, round: 0, input: {}, size: 10 });
  for (const { votes = "", ...rest } of candidates) {
    const candidate = { round: 1, size: 5, ...assessed(rest), ...rest };
    search.candidates.push(candidate);
    for (const reference of trusted) search.matrix.record(reference, candidate);
    [...votes].forEach((vote, at) => {
      if (vote !== "-") search.matrix.record(search.pool[at], candidate, STATUSES[vote] && { status: STATUSES[vote] });
    });
  }
  return search;
}

function admitted(candidates, options = {}) {
  const search = searchOf(candidates, options);
  const legal = admit(search);
  return search.candidates.slice(1).map((candidate) => legal.includes(candidate));
}

describe("admit", () => {
  it("takes a greater doubt only on more evidence, and the greatest on none", () => {
    const inputs = [0.3, 0.5, 0.8].map((doubt) => ({ doubts: { [`trait ${doubt}`]: doubt } }));
    expect(admitted(inputs)).toEqual([true, false, false]);
    expect(admitted(inputs, { references: 2 })).toEqual([true, true, false]);
    expect(admitted(inputs.map((one) => ({ ...one, votes: "PPPPPPPP" })))).toEqual([true, true, false]);
  });

  it("takes no evidence from a run that never happened", () => {
    expect(admitted([{ doubts: { odd: 0.5 }, votes: "--------" }])).toEqual([false]);
  });

  it("refuses every input with a trait over which the voters fall out", () => {
    const doubts = { negative: 0.5 };
    const inputs = [
      { doubts, votes: "FFFPPPPP" },
      { doubts, votes: "PPPPPPPP" },
    ];
    expect(admitted(inputs)).toEqual([false, false]);
    expect([...refusals(searchOf(inputs)).values()][0]).toContain("negative");
    // A safer input shows that the same three voters are wrong.
    expect(admitted([...inputs, { votes: "FFFPPPPP" }])).toEqual([true, true, true]);
  });

  it("refuses a trait on which the references often crash", () => {
    const input = { doubts: { empty: 0.3 } };
    expect(admitted([input], { unanswered: [input, input] })).toEqual([false]);
  });

  it("lets a reference stand against most voters only where others back it", () => {
    expect(admitted([{ votes: "FFFFP" }, { votes: "FFFPP" }])).toEqual([false, true]);
    expect(admitted([{ votes: "FFFFP" }], { references: 2 })).toEqual([true]);
  });

  it("spares a plain solution on a bigger input, unless the test is there for speed", () => {
    const slow = { votes: "TPP", size: 500, assessment: { standing: "familiar", traits: [] } };
    expect(admitted([slow, { ...slow, size: 5 }, { ...slow, large: true }])).toEqual([false, true, true]);
  });

  it("refuses a flawed answer even with the checks off", () => {
    expect(admitted([{ flaw: "varies" }, { doubts: { odd: 1 } }], { validity: false })).toEqual([false, true]);
  });

  it("does not depend on the order of the candidates", () => {
    const random = createRandom("admit");
    for (let turn = 0; turn < 50; turn++) {
      const inputs = Array.from({ length: 12 }, () => ({
        doubts: Object.fromEntries(Object.entries({ a: 0.2, b: 0.4, c: 0.6 }).filter(() => random.chance(0.3))),
        votes: Array.from({ length: 9 }, () => random.pick([..."PPPPPPPPPFC-"])).join(""),
      }));
      expect(admitted(inputs.toReversed()).toReversed()).toEqual(admitted(inputs));
    }
  });
});

it("the kill matrix tells a pass from a cell that was never run", () => {
  const matrix = new KillMatrix();
  matrix.record("solution", 1);
  matrix.record("solution", 2, { status: "ok" });
  expect(matrix.row("solution", [1, 2, 3])).toBe("PF-");
  matrix.erase("solution", 2);
  expect(matrix.row("solution", [1, 2, 3])).toBe("P--");
  expect(matrix.caughtBy([1, 2, 3]).size).toBe(0);
});
