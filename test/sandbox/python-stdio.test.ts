import { describe, expect, it } from "vitest";
import { pythonRuns, results, statuses } from "./python-runs.js";

const { run, stdio } = pythonRuns();

describe("ways to read and write", () => {
  it.each([
    ["input", "print(int(input()) + int(input()))"],
    ["stdin.buffer", "import sys\nr = sys.stdin.buffer.readline\nprint(int(r()) + int(r()))"],
    ["open(0)", "print(sum(map(int, open(0))))"],
    ["/dev/stdin", "print(sum(map(int, open('/dev/stdin'))))"],
    ["/dev/stdout", "open('/dev/stdout', 'w').write(f'{int(input()) + int(input())}\\n')"],
    ["a file on 1 that is never closed", "out = open(1, 'w')\nprint(int(input()) + int(input()), file=out)"],
    ["os.read and fstat", "import os\nos.write(1, b'%d\\n' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))"],
    ["a rewrapped stdout", "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(int(input()) + int(input()))"],
    ["a closed stdout", "import sys\nprint(sum(map(int, sys.stdin)))\nsys.stdout.close()"],
    ["a left-out import of stdin", "print(reduce(add, map(int, stdin)))"],
    ["exit()", "print(int(input()) + int(input()))\nexit()\nprint(0)"],
    ["os._exit(0)", "import os\nprint(int(input()) + int(input()), flush=True)\nos._exit(0)"],
    ["atexit", "import atexit\natexit.register(print, int(input()) + int(input()))"],
    [
      "a thread that is not joined",
      "import threading\nthreading.Timer(0.01, print, [int(input()) + int(input())]).start()",
    ],
    [
      "streams of its own, flushed only at the end",
      `import io, os, sys
class Fast(io.IOBase):
    def __init__(self, file): self.fd, self.mode, self.text = file.fileno(), file.mode, ''
    def write(self, text): self.text += text
    def flush(self): self.text = self.text and self.text[os.write(self.fd, self.text.encode()):]
sys.stdout = Fast(sys.stdout)
print(int(input()) + int(input()))`,
    ],
    ["eval", "print(eval(input() + '+' + input()))"],
    ["a main block", "if __name__ == '__main__':\n    print(int(input()) + int(input()))"],
  ])("%s", async (_, code) => {
    expect(results(await stdio(code, ["100\n200\n", "1\r\n2", "3\n4\n"]))).toEqual(["300\n", "3\n", "7\n"]);
  });

  it("keeps Unicode, huge integers and long output", async () => {
    const outcomes = await stdio("print(input(), 10 ** int(input()))", ["é😀\n1", "a\n70000", "b\n0"]);
    expect(results(outcomes)).toEqual(["é😀 10\n", `a 1${"0".repeat(70000)}\n`, "b 1\n"]);
  });

  it("recurses deeply, also in a thread with a stack larger than the memory limit", async () => {
    const depth = "@lru_cache(None)\ndef d(n): return n and 1 + d(n - 1)\n";
    expect(results(await stdio(`def d(n): return n and 1 + d(n - 1)\nprint(d(100000))`))).toEqual(["100000\n"]);
    const threaded = `import threading\nthreading.stack_size(1 << 29)\n${depth}threading.Thread(target=lambda: print(d(400))).start()`;
    expect(results(await stdio(threaded))).toEqual(["400\n"]);
  });

  it("passes arguments and files in, and fetches only regular files", async () => {
    const code = `import os, sys, extra
open('out', 'w').write(open('data/in').read() + sys.argv[1] + extra.MARK)
os.symlink(sys.executable, 'link')`;
    const files = { "data/in": btoa("a"), "extra.py": btoa("MARK = 'c'") };
    const [outcome] = await run(code, [{ input: "", argv: ["b"], files, fetch: ["out", "link", "data", "absent"] }]);
    expect(outcome.files).toEqual({ out: btoa("abc") });
    for (const name of ["../up", "/top", "a//b"]) {
      await expect(run("", [{ input: "", files: { [name]: "" } }])).rejects.toMatchObject({ code: "invalid_input" });
    }
  });

  it("returns each case's own standard error on request", async () => {
    const code = "import sys\nn = int(input())\nprint('saw', n, file=sys.stderr)\n1 // n";
    const [one, zero, two] = await stdio(code, ["1", "0", "2"], { stderr: true });
    expect([one.stderr, two.stderr]).toEqual(["saw 1\n", "saw 2\n"]);
    expect(zero.stderr).toMatch(/^saw 0\nTraceback.*1 \/\/ n.*ZeroDivisionError/s);
    expect(zero).toMatchObject({ status: "runtime_error", exitCode: 1, error: expect.stringContaining("line 4") });
  });
});

describe("every case starts afresh", () => {
  it.each([
    ["a module's attribute", "import math\nmath.n = getattr(math, 'n', 0) + 1\nprint(math.n)"],
    ["a module's constant", "import math\nprint(math.pi)\nmath.pi = 3"],
    ["a library class", "from collections import Counter\nprint(hasattr(Counter, 'n'))\nCounter.n = 1"],
    ["a library function", "print(hasattr(Counter.most_common, 'n'))\nCounter.most_common.n = 1"],
    ["a change made through eval", "import math\nprint(math.e)\neval('setattr(math, \"e\", 3)')"],
    ["a builtin", "import builtins\nprint(abs(-1))\nbuiltins.abs = str"],
    ["sys.path", "import sys\nsys.path.append('x')\nprint(len(sys.path))"],
    ["the environment", "import os\nprint(os.environ.get('N'))\nos.environ['N'] = '1'"],
    ["the recursion limit", "import sys\nprint(sys.getrecursionlimit())\nsys.setrecursionlimit(900)"],
    ["the decimal context", "from decimal import *\nprint(Decimal(1) / 3)\ngetcontext().prec = 2"],
    ["a scratch file", "f = open('n', 'a+')\nprint(f.tell())\nf.write('x')"],
    ["a replaced stdout", "import sys, io\nprint(1)\nsys.stdout = io.StringIO()"],
    ["random", "import random\nprint(random.random())"],
    ["random, left out", "print(randint(0, 10 ** 9))"],
    ["hash order", "import ctypes\nprint(set('abcdefghij'))"],
  ])("%s", async (_, code) => {
    const [alone] = results(await stdio(code, [""], { exact: true }));
    expect(alone).toMatch(/\n$/);
    expect(results(await stdio(code, ["", "", ""]))).toEqual([alone, alone, alone]);
  });

  it("changes random and the hash order with the seed", async () => {
    const code = "print(random.random(), hash('a'))";
    const [usual, other] = await Promise.all([stdio(code), stdio(code, [""], { seed: 7 })]);
    const [a, b] = [usual, other].map(([{ stdout }]) => stdout.split(" "));
    expect([a[0] === b[0], a[1] === b[1]]).toEqual([false, false]);
  });
});

it.each([
  ["import sys\nfrom math import *\nif __name__ == '__main__': print(sys.stdin.read())", undefined],
  ["import threading\nprint(input())", true],
])("a probe says whether cases need a process each: %j", async (code, alone) => {
  const outcomes = await stdio(code, ["1", "2"], { probe: { fuel: 100 } });
  expect(outcomes.map((outcome) => outcome.alone)).toEqual([alone, alone]);
});

describe("one case's fault does not cost the others", () => {
  const limits = { cpuMs: 150, wallMs: 300, memoryMb: 64 };
  it.each([
    ["an exception", "1 // 0", "runtime_error"],
    ["exit code 3", "exit(3)", "runtime_error"],
    ["a segmentation fault", "import ctypes; ctypes.string_at(0)", "runtime_error"],
    ["an endless loop", "while True: pass", "time_limit"],
    ["sleep", "import time; time.sleep(30)", "time_limit"],
    ["one huge allocation", "a = bytes(1 << 28)", "memory_limit"],
    ["memory a little over the limit", "a = b'x' * (80 << 20)", "memory_limit"],
    ["too much output", "for _ in range(100): print('x' * 100000)", "output_limit"],
    ["output a little over the limit", "print('x' * (1 << 20))", "output_limit"],
  ])("%s", async (_, fault, status) => {
    const roomy = status === "time_limit" ? limits : { memoryMb: 64 };
    const outcomes = await stdio(`n = input()\nif n == '2':\n    ${fault}\nprint(n)`, ["1", "2", "3"], {
      limits: roomy,
    });
    expect(statuses(outcomes)).toEqual(["ok", status, "ok"]);
    expect([outcomes[0].stdout, outcomes[2].stdout]).toEqual(["1\n", "3\n"]);
  });

  it("skips the rest when asked to", async () => {
    const code = "n = int(input())\nwhile n == 1: pass\n1 // n";
    const timeouts = await stdio(code, ["1", "2", "1", "2"], { limits: { cpuMs: 50 }, maxTimeouts: 2 });
    expect(statuses(timeouts)).toEqual(["time_limit", "ok", "time_limit", "skipped"]);
    const failure = await stdio(code, ["2", "0", "2"], { stopOnFailure: true });
    expect(statuses(failure)).toEqual(["ok", "runtime_error", "skipped"]);
  });

  it.each(["def f(x) return", "a\0b", "return 1", `x = ${"(".repeat(500)}`, "'\ud800'"])(
    "does not compile %#",
    async (code) => {
      expect(statuses(await stdio(code, ["", ""]))).toEqual(["compile_error", "compile_error"]);
    },
  );
});
