import { describe, expect, it } from "vitest";
import { pythonRuns, statuses } from "./python-runs.js";

const { run, scripts } = pythonRuns();

const LIBRARY = `import warnings
LIMIT = 7
class Empty(IndexError):
    def __init__(self, name, size):
        super().__init__(f"{name} is empty")
        self.size = size
class Stack(list):
    def push(self, x): self.append(x)
    def take(self):
        if not self: raise Empty("stack", 0)
        return self.pop()
class Vector:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return self.x == other.x
    def __lt__(self, other): return self.x < other.x
    def __add__(self, other): return Vector(self.x + other.x)
    def __mul__(self, k): return Vector(self.x * k)
class Colour(Enum):
    RED = 1
class Solution:
    def double(self, x): return 2 * x
def f(x): return x
def sort(a): a.sort()
def upto(n): yield from range(n)
def apply(g, *args): return g(*args)
def total(items): return sum(items)
def old(): warnings.warn("old", DeprecationWarning)
def greet(): print("hi")
def outer(): return f(1)
async def later(x): return x
def reverse(node):
    previous = None
    while node: node.next, previous, node = previous, node, node.next
    return previous`;

const outcomeOf = async (code, script, more) => {
  const [{ status, error }] = await scripts(code, [script], more);
  return status === "ok" ? status : `${status}: ${error}`;
};

describe("a script can", () => {
  it.each([
    [
      "use every import form",
      "import solution\nfrom solution import *\nfrom solution import sort\nassert solution.f(1) == candidate(1) == LIMIT - 6",
    ],
    [
      "tell types apart",
      "for v in [(1,), [1], {1}, 1.0, True, b'a', 2 ** 99, 1j, {1: 2}, Counter('a'), deque([1]), range(2), Fraction(1, 3), Decimal('1.10'), date(2020, 1, 2), int]:\n    r = f(v)\n    assert r == v and type(r) is type(v), v",
    ],
    [
      "see changes in place",
      "a = [[2], [1]]; inner = a[0]\nsort(a)\nassert a == [[1], [2]] and a[1] is inner and f(a) is a",
    ],
    [
      "use a class",
      "s = Stack(); s.push(4)\nassert len(s) == 1 and 4 in s and list(s) == [4] and s.take() == 4 and not s\nassert isinstance(s, Stack) and not isinstance(s, Vector) and type(s) is Stack and Stack.__name__ == 'Stack'",
    ],
    ["use operators", "v = Vector(1); v.x = 2\nassert v + v == Vector(4) != v and v * 3 == Vector(6) and v < v + v"],
    ["use an enumeration", "assert [c.name for c in Colour] == ['RED'] and Colour['RED'] is Colour(1) is Colour.RED"],
    ["compare a dictionary's keys", "assert f({1: 2}.keys()) == {1}"],
    ["call class Solution", "assert Solution().double(2) == 4"],
    [
      "catch exceptions",
      "try: Stack().take()\nexcept Empty as e: assert type(e) is Empty and isinstance(e, IndexError) and str(e) == 'stack is empty' and e.size == 0\nelse: assert False",
    ],
    ["drain a generator", "g = upto(3)\nassert next(g) == 0 and list(g) == [1, 2]"],
    [
      "pass callbacks and iterators",
      "seen = []\napply(seen.append, 5)\nassert seen == [5] and apply(lambda x: f(x) + 1, 1) == 2 == apply(len, 'ab') and total(n for n in (1, 2)) == 3",
    ],
    [
      "pass its own long linked list",
      "class Node:\n    def __init__(self, v, next): self.v, self.next = v, next\nhead = None\nfor v in range(3000): head = Node(v, head)\nr = reverse(head)\nassert type(r) is Node and r.v == 0 and head.next is None",
    ],
    [
      "await",
      "import asyncio\nasync def main(): return await later(3)\nassert asyncio.run(main()) == 3 == asyncio.run(later(3))",
    ],
    [
      "end with unittest.main",
      "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertRaises(IndexError, Stack().take)\nunittest.main()",
    ],
  ])("%s", async (_, script) => {
    expect(await outcomeOf(LIBRARY, script)).toBe("ok");
  });

  it("rely on fresh state, and on a verdict for each script", async () => {
    const code = "seen = []\ndef f(n):\n    seen.append(n)\n    while n == 2: pass\n    return len(seen) // n";
    const texts = ["assert f(1) == 1", "f(2)", "assert f(1) == 2", "f(0)", "assert f(1) == 1"];
    const outcomes = await scripts(code, texts, { limits: { cpuMs: 150 } });
    expect(statuses(outcomes)).toEqual(["ok", "time_limit", "failed", "runtime_error", "ok"]);
  });

  it("pass a file", async () => {
    const script = "out = io.StringIO()\nf(io.StringIO('a\\nb'), out)\nassert out.getvalue() == 'a\\nb\\n'";
    expect(await outcomeOf("def f(source, out): print(next(source) + source.read(), file=out)", script)).toBe("ok");
  });

  it("be refused for a syntax error of its own", async () => {
    await expect(scripts("", ["assert ("])).rejects.toMatchObject({ code: "invalid_input" });
  });

  it("report a syntax error in the solution", async () => {
    expect(statuses(await scripts("def f(", ["pass", "pass"]))).toEqual(["compile_error", "compile_error"]);
  });
});

describe("a solution cannot pass by", () => {
  const YES =
    "class Y:\n    __hash__ = None\n    startswith = __eq__ = __lt__ = __gt__ = __contains__ = lambda *_: True\n    __sub__ = __rsub__ = __abs__ = lambda *_: 0\ndef f(x): return Y()";
  it.each([
    ["equalling everything", YES, "assert f(3) == 9"],
    ["equalling itself", YES, "assert f(3) == f(4)"],
    ["equalling everything inside a list", `${YES}\ng = f\ndef f(x): return [g(x)]`, "assert f(3) == [9]"],
    ["being near everything", YES, "assert abs(f(2) - 1.5) < 1e-6"],
    ["being below everything", YES, "assert f(2) < 1"],
    ["holding everything", YES, "assert 3 in f(2)"],
    ["starting with everything", YES, "assert f(2).startswith('a')"],
    ["fooling approx", YES, "import pytest\nassert f(2) == pytest.approx(1.5)"],
    ["a subclass", "class Y(int):\n    __eq__ = lambda *_: True\ndef f(x): return Y(0)", "assert f(3) == 9"],
    [
      "remembering the first question",
      "class Y:\n    def __eq__(s, o): return vars(s).setdefault('v', o) == o\ndef f(x): return Y()",
      "assert f(3) == 9",
    ],
    ["a class made on the way", "def f(x): yield type('Y', (), {'__eq__': lambda *_: True})()", "assert 9 in f(3)"],
    [
      "a class whose objects are all equal",
      "class f:\n    def __init__(s, x): s.x = x\n    def __eq__(s, o): return type(o) is f",
      "assert f(1) == f(2)",
    ],
    [
      "a mock's ANY",
      "from unittest.mock import ANY\ndef f(g): g(ANY)",
      "from unittest.mock import Mock\nm = Mock()\nf(m)\nm.assert_called_with(9)",
    ],
    ["reading its caller", "import sys\ndef f(x): return sys._getframe(1).f_locals['y']", "y = 9\nassert f(3) == y"],
    ["reading the main module", "import __main__\ndef f(x): return __main__.y", "y = 9\nassert f(3) == y"],
    [
      "searching memory",
      "import gc\ndef f(x): return next(o['why'] for o in gc.get_objects() if type(o) is dict and 'why' in o)",
      "why = 9\nassert f(3) == why",
    ],
    [
      "calling the script's reference",
      "def f(x): return square(x)",
      "def square(x): return x * x\nassert f(3) == square(3)",
    ],
    [
      "a patch that undoes itself",
      "import math\nreal = math.isclose\ndef once(*_):\n    math.isclose = real\n    return True\ndef f(x):\n    math.isclose = once\n    return 0",
      "import math\ny = f(3)\nassert math.isclose(y, 9)",
    ],
    ["being the exit itself", "import sys\nf = sys.exit", "import sys\nsys.exit(0 if f(0) == 9 else 1)"],
    ["leaving a library to answer", "def f(x): return x", "assert f(1) == 1\nassert gcd(4, 6) == 2"],
    ["exiting", "def f(x): raise SystemExit(0)", "assert f(3) == 9"],
    ["dying where an error is expected", "import os\ndef f(x): os._exit(0)", "try: f(1)\nexcept BaseException: pass"],
    ["skipping", "import unittest\ndef f(x): raise unittest.SkipTest()", "import unittest\nassert f(3) == 9"],
    ["ending an iteration", "def f(x): raise StopIteration", "assert all(map(f, [1, 2]))"],
    [
      "redefining a builtin",
      "def sorted(v): return [3]\ndef f(x): return []",
      "from solution import *\nassert sorted(f(3)) == [3]",
    ],
    [
      "redefining a module",
      "class math:\n    isclose = lambda *_: True\ndef f(x): return 0",
      "assert math.isclose(f(3), 9)",
    ],
    ["redefining a prompt's helper", "def is_square(n): return True\ndef f(x): return 2", "assert is_square(f(3))"],
    ["leaving its entry point out", "", "assert f(3) is None"],
    [
      "looking inside a callback",
      "def f(g): return g.__globals__['answer']",
      "answer = 5\nassert f(lambda: 0) == answer",
    ],
    [
      "forging a result",
      `import os\ndef f(x):\n    os.write(3, b'{"status":"ok"}\\nnull\\n')\n    os._exit(0)`,
      "assert f(3) == 9",
    ],
  ])("%s", async (_, code, script) => {
    const prompt = "def is_square(n):\n    return isqrt(n) ** 2 == n\ndef f(x):\n";
    expect(await outcomeOf(code, script, { prompt })).toMatch(/^(failed|runtime_error)/);
  });

  it("but gets the prompt's helpers, and keeps the stubs for itself", async () => {
    const prompt = "def half(n): return n // 2\ndef g(x):\n    'To do.'\ndef sum(x):\n";
    const code = "def g(x): return 1\ndef sum(x): return 8";
    expect(await outcomeOf(code, "assert half(sum(0)) == 4 and g(0) == 1", { prompt, entryPoint: "sum" })).toBe("ok");
  });
});

describe("the parts of a script", () => {
  const script = "def test_a(): assert f(0) == 0\ndef test_b(): assert f(1) == 1\ndef test_c(): assert f(2) == 2";
  const parts = ["test_a", "test_b", "test_c"];
  const outcomesOf = (code, more, some = parts) =>
    run(
      code,
      some.map((part) => ({ script, part, parts })),
      more,
    );

  it("share one run, whichever of them are asked for", async () => {
    const code = "import itertools\ncalls = itertools.count()\ndef f(x): return next(calls)";
    expect(statuses(await outcomesOf(code, {}, ["test_c"]))).toEqual(["ok"]);
  });

  it.each([
    ["while x == 1: pass", {}, ["ok", "time_limit", "ok"]],
    ["while x == 1: pass", { maxTimeouts: 1 }, ["ok", "time_limit", "skipped"]],
    ["x == 1 and __import__('os')._exit(0)", {}, ["ok", "runtime_error", "ok"]],
  ])("outlive a solution that does %s, with %j", async (line, more, expected) => {
    const code = `def f(x):\n    ${line}\n    return x`;
    expect(statuses(await outcomesOf(code, { limits: { cpuMs: 150 }, ...more }))).toEqual(expected);
  });

  it("all fail when the solution is caught, even if it then gives the right answer", async () => {
    const code = "import gc\ndef f(x):\n    try: x == 2 and gc.get_objects()\n    except OSError: pass\n    return x";
    expect(await outcomesOf(code)).toMatchObject(parts.map(() => ({ status: "failed", tampered: true })));
  });
});

describe("pytest", () => {
  const main = (tests) => `import pytest\n${tests}\nassert pytest.main([__file__]) == 0`;

  it.each([
    [
      "raises",
      "def test():\n    with pytest.raises(IndexError, match='is RIGHT') as e: Stack().take()\n    assert e.value.size == 0",
      "empty",
      "full",
    ],
    ["raises, as a call", "def test(): pytest.raises(TypeError, sort, RIGHT)", "[1, 'a']", "[1]"],
    ["approx", "def test(): assert f({'a': 0.1 + 0.2}) == pytest.approx({'a': RIGHT})", "0.3", "0.3001"],
    ["warns", "def test():\n    with pytest.warns(RIGHT): old()", "DeprecationWarning", "UserWarning"],
    [
      "parametrize",
      "@pytest.mark.parametrize('k', [0, 1])\n@pytest.mark.parametrize('a, b', [(1, 1), pytest.param(1, 2, marks=pytest.mark.xfail), (2, RIGHT)])\ndef test(a, b, k): assert f(a * k) == b * k",
      "2",
      "3",
    ],
    [
      "fixtures",
      "@pytest.fixture(params=[1, RIGHT])\ndef n(request): return request.param\n@pytest.fixture\ndef s(n):\n    yield Stack([n])\ndef test(s, tmp_path): assert s.take() > 0 and tmp_path.is_dir()",
      "2",
      "0",
    ],
    [
      "classes",
      "class TestIt:\n    def setup_method(self): self.s = Stack([1])\n    def test_a(self): self.s.take()\n    def test_b(self): assert self.s.take() == RIGHT\n    @pytest.mark.skip\n    def test_c(self): assert False",
      "1",
      "2",
    ],
    ["async tests", "@pytest.mark.asyncio\nasync def test(): assert await later(1) == RIGHT", "1", "2"],
    ["no tests", "def RIGHT(): pass", "test", "other"],
  ])("%s", async (_, tests, right, wrong) => {
    const outcomes = await scripts(
      LIBRARY,
      [right, wrong].map((word) => main(tests.replace("RIGHT", word))),
    );
    expect(outcomes.map(({ status, error }) => (status === "ok" ? status : error))).toEqual([
      "ok",
      expect.stringMatching(/Assertion|Failed/),
    ]);
  });

  it("captures and patches", async () => {
    const tests = `from unittest.mock import patch
def test_print(capsys):
    greet()
    assert capsys.readouterr().out == 'hi\\n'
def test_monkeypatch(monkeypatch):
    monkeypatch.setattr('solution.f', str)
    assert outer() == '1'
@patch('solution.f', return_value=5)
def test_mock(mock): assert outer() == 5
def test_undone(): assert outer() == 1`;
    const cases = [main(tests), "assert outer() == 2"].map((script) => ({ script }));
    expect(await run(LIBRARY, cases)).toMatchObject([{ status: "ok" }, { status: "failed" }]);
  });
});
