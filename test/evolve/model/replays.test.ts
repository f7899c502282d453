import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { gradeSolution } from "../../support/grade.js";
import { scriptedEvolve } from "./scripted-model.js";

// Each file in replays/ holds a problem, solutions that evolve never sees, and model-written replies to the real prompts.

const { evolve, sandbox } = scriptedEvolve();

async function replay(name: string) {
  const { problem, unseen, replies } = JSON.parse(
    readFileSync(new URL(`replays/${name}.json`, import.meta.url), "utf8"),
  );
  const result = await evolve(problem, replies, { rounds: 1 });
  for (const { code, label } of unseen) {
    const { verdict } = await gradeSolution(sandbox, result.suite ?? problem, { code }, {});
    expect(verdict === "accepted", code).toBe(label === "correct");
  }
  return result;
}

it("a directed test kills a solution that had survived", async () => {
  const { report, suite } = await replay("prime-serial");
  const survivor = report.faults.find(({ origin }) => origin === "wrong");
  const killers = survivor?.killed_by.map((at) => suite?.tests[at]);
  expect(killers).toMatchObject([{ input: "3215031751\n", output: "NO\n", provenance: { proposer: "directed" } }]);
});

it("a written checker lets a problem with several answers be hardened", async () => {
  const { report, suite } = await replay("two-gifts");
  expect([report.outcome, suite?.checker?.written_by]).toEqual(["hardened", "loopback"]);
});

it("a problem with no reference gets a right suite", async () => {
  const { report } = await replay("busy-minutes");
  expect(report.outcome).toBe("hardened");
  expect(report.references.every(({ voted }) => voted)).toBe(true);
});
