import { afterAll, expect, test } from "vitest";
import { evolveSettingsSchema } from "../../src/domain/evolve-settings.js";
import { openSearch } from "../../src/evolve/open-search.js";
import { tryInputs } from "../../src/evolve/try-inputs.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({});
afterAll(() => sandbox.close());

const code = `#include <cassert>
#include <cstdio>
int main() {
  int n;
  scanf("%d", &n);
  assert(n != 13);
  if (n % 7 == 0) puts("lucky");
  else printf("%d\\n", n * n);
}`;

test("a C++ reference's asserts and overflows keep inputs out, and its branches tell the others apart", async () => {
  const problem = {
    id: "square",
    statement: "Input\nThe only line contains n (1 ≤ n ≤ 10^6).\nOutput\nPrint the square.",
    tests: [{ input: "3\n", output: "9\n" }],
    solutions: [{ language: "cpp", code, label: "correct" }],
  };
  const search = await openSearch(problem, evolveSettingsSchema.parse({}), { sandbox }, { mutants: false });
  const ideas = [4, 5, 13, 14, 100_000].map((n) => ({ input: { input: `${n}\n` }, proposer: "test" }));
  await tryInputs(search, ideas, 1, []);

  const found = search.candidates.filter(({ given }) => !given);
  expect(found.map(({ test }) => Number(test.input))).toEqual([4, 5, 14]);
  const [four, five, fourteen] = found.map(({ features }) => features.filter((one) => /^\w{4}:\d+$/.test(one)));
  expect(four).toEqual(five);
  expect(four).not.toEqual(fourteen);
});
