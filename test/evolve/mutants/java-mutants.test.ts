import { afterAll, expect, it } from "vitest";
import { createRandom } from "../../../src/domain/random.js";
import { makeMutants } from "../../../src/evolve/mutants/make-mutants.js";
import { limitsOf } from "../../../src/grade/judge.js";
import { createSandbox } from "../../../src/sandbox/create-sandbox.js";
import { lacksToolchain } from "../../support/toolchains.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

const READER = `class FastReader {
  Scanner in = new Scanner(System.in);
  long nextLong() { String word = in.next(); return word.length() > 0 ? Long.parseLong(word) : -1; }
}`;
const CONTEST_STYLE = `import java.util.*;
${READER}
public class Squares {
  public static void main(String[] args) {
    FastReader in = new FastReader();
    int n = (int) in.nextLong();
    long[] items = new long[1000];
    for (int i = 0; i < n; i++) items[i] = in.nextLong();
    long best = Long.MIN_VALUE;
    for (int i = 0; i < n; i++) if (items[i] % 2 != 0) best = Math.max(best, items[i] * items[i]);
    System.out.println(best);
  }
}`;
const mutate = (language, code, limit) => makeMutants({ language, code }, { limit, random: createRandom(0) });

it("leaves the reading of the input alone", async () => {
  const mutants = (await mutate("java", CONTEST_STYLE, 200)).filter(({ operator }) => operator !== "narrow-integers");
  expect(mutants.length).toBeGreaterThan(15);
  for (const { code } of mutants) {
    expect(code).toContain(READER);
    expect(code).toContain("int n = (int) in.nextLong();");
    expect(code).toContain("items[i] = in.nextLong();");
  }
});

it.skipIf(lacksToolchain("java"))("makes mutants that compile, and one of them overflows", async () => {
  const outputs = {};
  for (const { code, operator } of await mutate("java", CONTEST_STYLE, 10)) {
    const cases = [{ input: "2\n4 100001\n" }];
    const [outcome] = await sandbox.run({ program: { language: "java", code }, cases, limits: limitsOf({}) });
    expect(outcome.status, code).not.toBe("compile_error");
    outputs[operator] = outcome.stdout;
  }
  expect(outputs["narrow-integers"]).toBe(`${Math.imul(100001, 100001)}\n`);
});

it("makes none in a language that has no dialect", async () => {
  expect(await mutate("rust", 'fn main() { print!("{}", 1 < 2) }', 10)).toEqual([]);
});
