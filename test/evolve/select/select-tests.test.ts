import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createRandom } from "../../../src/domain/random.js";
import { clusterSignatures } from "../../../src/evolve/select/cluster-tests.js";
import { selectTests } from "../../../src/evolve/select/select-tests.js";

const ROWS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const SELECTIONS = ["cover", "kmeans", "per-pattern", "random"];

function column(kills, rest = {}) {
  const passes = ROWS.filter((row) => !kills.includes(row));
  return { kills, passes, features: [], size: 1, given: false, doubt: 0, heavy: false, ...rest };
}

const matrices = fc.record({
  real: fc.array(fc.boolean(), { minLength: ROWS.length, maxLength: ROWS.length }),
  columns: fc.array(
    fc
      .tuple(
        fc.subarray(ROWS, { maxLength: 4 }),
        fc.record({ given: fc.boolean(), size: fc.nat(50), features: fc.subarray(["a", "b"]) }),
      )
      .map(([kills, rest]) => column(kills, rest)),
    { minLength: 1, maxLength: 30 },
  ),
});

const killsOf = (columns) => new Set(columns.flatMap(({ kills }) => kills));
const select = (matrix, cap, selection = "cover") => selectTests(matrix, cap, selection, createRandom(1));
const allReal = ROWS.map(() => true);

describe("selection", () => {
  it.each(SELECTIONS)(
    "%s keeps the given tests' kills of real solutions, and exceeds the cap only for them",
    (selection) => {
      fc.assert(
        fc.property(matrices, fc.integer({ min: 1, max: 12 }), (matrix, cap) => {
          const chosen = select(matrix, cap, selection);
          const owed = [...killsOf(matrix.columns.filter(({ given }) => given))].filter((row) => matrix.real[row]);
          expect([...killsOf(chosen)]).toEqual(expect.arrayContaining(owed));
          expect(new Set(chosen).size).toBe(chosen.length);
          expect(chosen.length).toBeGreaterThan(0);
          expect(chosen.length).toBeLessThanOrEqual(Math.max(cap, owed.length));
          expect(select(matrix, cap, selection)).toEqual(chosen);
        }),
        { seed: 3, numRuns: 150 },
      );
    },
  );

  it("keeps every kill where the cap allows", () => {
    fc.assert(
      fc.property(matrices, (matrix) => {
        expect(killsOf(select(matrix, ROWS.length))).toEqual(killsOf(matrix.columns));
      }),
      { seed: 4, numRuns: 200 },
    );
  });

  it("keeps few given tests of one behaviour, but fills the suite with new ones", () => {
    const copies = (given) => Array.from({ length: 50 }, (_, size) => column([0, 1], { size, given }));
    expect(select({ columns: copies(true), real: allReal }, 40)).toHaveLength(4);
    expect(select({ columns: copies(false), real: allReal }, 40)).toHaveLength(40);
  });

  it("puts the strongest test first and keeps one that a half-right solution passes", () => {
    const [easy, strong] = [column([]), column(ROWS)];
    expect(select({ columns: [easy, column([1]), strong], real: allReal }, 2)).toEqual([strong, easy]);
  });

  it("prefers the test that is more surely legal", () => {
    const sure = column([0], { size: 9 });
    expect(select({ columns: [column([0], { doubt: 0.5 }), sure], real: allReal }, 1)).toEqual([sure]);
  });

  it("per-pattern keeps five of a pass vector and drops what nearly nothing passes", () => {
    const columns = [column(ROWS), ...Array.from({ length: 9 }, () => column([2]))];
    expect(select({ columns, real: allReal }, 40, "per-pattern").map(({ kills }) => kills)).toEqual(Array(5).fill([2]));
  });

  it("kmeans takes a test from each group of behaviour before a second from any", () => {
    const columns = [[0, 1], [5, 6], [8]].flatMap((kills) => Array.from({ length: 6 }, () => column(kills)));
    expect(killsOf(select({ columns, real: allReal }, 3, "kmeans"))).toEqual(new Set([0, 1, 5, 6, 8]));
  });
});

describe("clusters", () => {
  it("groups equal and near signatures", () => {
    expect(clusterSignatures([[0, 1, 2, 3], [7], [0, 1, 2, 3, 4], [], [7], []])).toEqual([0, 1, 0, 2, 1, 2]);
  });

  it("always gives equal signatures one cluster", () => {
    fc.assert(
      fc.property(fc.array(fc.subarray(ROWS)), (signatures) => {
        const clusters = clusterSignatures([...signatures, ...signatures]);
        expect(clusters.slice(signatures.length)).toEqual(clusters.slice(0, signatures.length));
      }),
      { seed: 5 },
    );
  });
});
