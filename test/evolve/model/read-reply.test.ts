import fc from "fast-check";
import { expect, it } from "vitest";
import { adversarialFive, discriminativeFive } from "../../../src/evolve/model/choose-five.js";
import { readInputs } from "../../../src/evolve/model/read-reply.js";

it.each([
  ["bare JSON", '["1 2"]'],
  ["a fence after another", '```python\nprint(a[0])\n```\nSo:\n```json\n["1 2\\n"]\n```\nDone [really].'],
  ["JSON among prose", 'Since a[0] is lost:\n["1 2"]\nThat is all.'],
  ["objects with answers", '{"tests": [{"input": "1 2", "output": "3"}]}'],
])("reads inputs from %s", (_, reply) => {
  expect(readInputs(reply, true)).toEqual([{ input: "1 2\n" }]);
});

it("keeps every digit and type of an argument, and drops what is no call", () => {
  const reply = '[[9007199254740993, 2.0, {"$tuple": [1]}], "text", [{"$object": "f"}]]';
  expect(readInputs(reply, false)).toEqual([
    { args: [{ $int: "9007199254740993" }, { $float: "2.0" }, { $tuple: [1] }] },
  ]);
});

it("tells a reply with no inputs from a broken one", () => {
  expect([readInputs("[]", true), readInputs('["1', true), readInputs("[1, 2]", true)]).toEqual([
    [],
    undefined,
    undefined,
  ]);
});

it("reads any list of strings back, and never throws on other text", () => {
  const holds = fc.property(
    fc.array(fc.string()),
    fc.string({ unit: fc.constantFrom(...'[]{}"`\n,:1') }),
    (texts, noise) => {
      const lines = texts.map((text) => `${text}\n`);
      expect(readInputs(`\`\`\`json\n${JSON.stringify(lines)}\n\`\`\``, true)).toEqual(
        lines.map((input) => ({ input })),
      );
      expect(() => readInputs(noise, false)).not.toThrow();
    },
  );
  fc.assert(holds, { seed: 1 });
});

const rows = (...vectors: string[]) => vectors.map((vector) => ({ item: vector, vector }));

it("chooses the two best solutions, and three middling ones that are far apart", () => {
  const chosen = adversarialFive(rows("FFFFFF", "PPPFFF", "PPPPPP", "PPPPFF", "PPPPPF", "FFFPPP", "PFFFPF"));
  expect(chosen.slice(0, 2)).toEqual(["PPPPPP", "PPPPPF"]);
  expect(chosen.slice(2).sort()).toEqual(["FFFPPP", "PFFFPF", "PPPFFF"]);
});

it("chooses the five that the tests tell apart least", () => {
  expect(discriminativeFive(rows("PPP", "FFF", ...Array(5).fill("PFP"), "PPP"))).toEqual(Array(5).fill("PFP"));
});
