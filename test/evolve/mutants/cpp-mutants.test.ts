import { afterAll, expect, it } from "vitest";
import type { Program } from "../../../src/domain/program.js";
import { createRandom } from "../../../src/domain/random.js";
import { makeMutants } from "../../../src/evolve/mutants/make-mutants.js";
import { limitsOf } from "../../../src/grade/judge.js";
import { createSandbox } from "../../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

const cpp = (code: string): Program => ({ language: "cpp", code });
const mutate = (code: string) => makeMutants(cpp(code), { limit: 200, random: createRandom(0), sandbox });

async function output(program: Program, input: string, argv: string[] = []) {
  const [outcome] = await sandbox.run({ program, cases: [{ input, argv }], limits: limitsOf({}) });
  return outcome?.status === "ok" ? outcome.stdout?.trim() : outcome?.error;
}

const CONTEST_STYLE = `#include <cstdio>
#define int long long
#define rep(i, n) for (int i = 0; i < (n); ++i)
constexpr int twice(int x) { return 2 * x; }
const int SIZE = 100 + 5;
template <int N> struct Box { int items[N + 1]; };
template <class T> bool raise(T& a, T b) { if (a < b) { a = b; return true; } return false; }
Box<twice(SIZE)> box;
int bonus = 1;
signed main() {
  int n;
  scanf("%lld", &n);
  rep(i, n) scanf("%lld", &box.items[i]);
  int best = 0;
  rep(i, n) if (box.items[i] % 2 == 0) raise(best, box.items[i] * box.items[i]); else continue;
  switch (n) { case 1 + 1: best += 0; break; default: break; }
  printf("%lld\\n", best + bonus);
}
`;

it("runs every mutant from one program, which alone is the reference", async () => {
  const mutants = await mutate(CONTEST_STYLE);
  expect(new Set(mutants.flatMap(({ run }) => run?.program.code ?? [])).size).toBe(1);
  expect(mutants.filter(({ run }) => !run).map(({ operator }) => operator)).toEqual(["narrow-integers", "array-bound"]);

  const input = "3\n2 3 100000\n";
  async function outputOf(text: string) {
    const run = mutants.find(({ code }) => code.includes(text))?.run;
    return run && output(run.program, input, run.argv);
  }
  expect(await output(mutants[0]?.run?.program ?? cpp(""), input)).toBe("10000000001");
  expect(await outputOf("rep(i, n - 1) if")).toBe("5");
  expect(await outputOf("int bonus = 2;")).toBe("10000000002");
  expect(await outputOf("else break;")).toBe("5");
});

it("leaves out the mutants that break the compile, and keeps the rest", async () => {
  const mutants = await mutate(`#include <cstdio>
struct Rank { int value; bool operator<(Rank other) const { return value < other.value; } };
int main() {
  Rank a, b;
  scanf("%d %d", &a.value, &b.value);
  if (a < b) puts("less"); else puts("no");
}
`);
  expect(mutants.map(({ code }) => code).join()).not.toContain("a <= b");
  const run = mutants.find(({ code }) => code.includes("if (true)"))?.run;
  expect(run && (await output(run.program, "2 1", run.argv))).toBe("less");
});
