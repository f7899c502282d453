import { afterAll, expect, it } from "vitest";
import { runChecker, runGenerator, runValidator } from "../../src/grade/helper-programs.js";
import { judgeTests } from "../../src/grade/judge.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

// These programs write and exit as those built on testlib.h do.
const program = (code, more = {}) => ({
  language: "python",
  convention: "testlib",
  code: `import sys\n${code}`,
  ...more,
});
const repeating = program(
  "code, message = open(sys.argv[2]).read().split(':')\nprint(message, file=sys.stderr)\nexit(int(code))",
);

it.each([
  ["0:partially correct (0)", "0:ok", false],
  ["50:partially correct (50)", "0:ok", false],
  ["7:points 1", "0:ok", true],
  ["7:points 1 of many", "7:points 10", false],
  ["7:points 10", "7:points 10", true],
  ["7:points 0", "7:points 0", false],
  ["1:wrong answer\npoints 1", "0:ok", false],
])("a checker's %j, where the expected answer gets %j, is %s", async (output, expected, ruling) => {
  expect(await runChecker(sandbox, repeating, [{ test: { input: "" }, output, expected }])).toEqual([ruling]);
});

it("a validator gets Unix line ends, and a final one", async () => {
  const validator = program("exit(0 if sys.stdin.buffer.read() == b'1\\n2\\n' else 3)");
  expect(await runValidator(sandbox, validator, [{ input: "1\r\n2" }, { input: "1 2" }])).toEqual([true, false]);
});

it("a generator gets one of its commands, and is told apart from a broken one where it has none", async () => {
  const code = "if '-n' not in sys.argv: exit(\"FAIL Opts: unknown key 'n'\")\nprint(*sys.argv[1:])";
  const inputs = await runGenerator(sandbox, program(code, { commands: ["-n 5", "-n 9"] }), [2, 3], true);
  expect(inputs).toEqual([{ input: "-n 5 2\n" }, { input: "-n 9 3\n" }]);
  await expect(runGenerator(sandbox, program(code), [1], true)).rejects.toThrow(/give it commands.*unknown key 'n'/);
});

it("each program is built with its own testlib.h", async () => {
  const code = '#include "testlib.h"\n#include "testlib.h"\nint main() { puts(WORD); }';
  for (const word of ["one", "two"]) {
    const files = { "testlib.h": `#ifndef WORD\n#include <stdio.h>\n#define WORD "${word}"\n#endif\n` };
    expect(await runGenerator(sandbox, { language: "cpp", code, files }, [1], true)).toEqual([{ input: `${word}\n` }]);
  }
});

it("a checker that crashes is asked again about a tidy answer, and is reported where it still does", async () => {
  const code = "def check(input, output, expected): return sum(map(int, output[:-1].split(' '))) == 5";
  const outcomes = ["1  4 \n\n", "2 2 \n", "one four\n"].map((stdout) => ({ status: "ok", cpuMs: 0, stdout }));
  const tests = outcomes.map(() => ({ input: "", output: "2 3\n" }));
  expect(await judgeTests(sandbox, { checker: { language: "python", code } }, tests, outcomes)).toEqual([
    { verdict: "accepted" },
    { verdict: "wrong_answer" },
    { verdict: "wrong_answer", checkerCrashed: true },
  ]);
});
