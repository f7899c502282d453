import { afterAll, expect, it } from "vitest";
import { evolveSettingsSchema } from "../../src/domain/evolve-settings.js";
import { problemSchema } from "../../src/domain/problem.js";
import { evolveProblem } from "../../src/evolve/evolve-problem.js";
import { caseOf, limitsOf } from "../../src/grade/judge.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

// No helper has the name that public datasets give it.
const CHAIN = `class Bead:
    def __init__(self, weight, after=None):
        self.weight, self.after = weight, after

def thread(weights):
    return Bead(weights[0], thread(weights[1:])) if weights else None

def alike(a, b):
    return a is b if not (a and b) else a.weight == b.weight and alike(a.after, b.after)
`;
const TREE = `class Fork:
    def __init__(self, val):
        self.val, self.left, self.right = val, None, None

def grow(levels):
    made = [None if value is None else Fork(value) for value in levels]
    rest = made[:0:-1]
    for node in filter(None, made):
        node.left = rest.pop() if rest else None
        node.right = rest.pop() if rest else None
    return made[0]
`;

const CASES = {
  "a linked list": {
    statement:
      "Drop the beads that weigh nothing.\nConstraints:\nThe number of nodes in the list is in the range [0, 30].\n0 <= Node.val <= 9",
    prompt: CHAIN,
    script: "assert alike(f(thread([1, 0, 2])), thread([1, 2]))",
    code: "def f(head):\n    if head is None:\n        return None\n    head.after = f(head.after)\n    return head if head.weight else head.after",
    right:
      "def f(head):\n    while head and not head.weight:\n        head = head.after\n    if head:\n        head.after = f(head.after)\n    return head",
    wrong:
      "def f(head):\n    if head and head.after:\n        head.after = f(head.after if head.after.weight else head.after.after)\n    return head",
  },
  "a search tree": {
    statement:
      "Given the root of a binary search tree, return its least value.\nConstraints:\nThe number of nodes in the tree is in the range [1, 30].\n-9 <= Node.val <= 99",
    script: `${TREE}\nassert f(grow([5, 3, 8, None, 4])) == 3`,
    code: "def f(root):\n    return min([root.val] + [f(side) for side in (root.left, root.right) if side])",
    right: "def f(root):\n    return f(root.left) if root.left else root.val",
    wrong: "def f(root):\n    return (root.left or root).val",
  },
  "a function that works in place": {
    statement: "Make each item its magnitude, in place.\nConstraints:\n1 <= xs.length <= 20\n-9 <= xs[i] <= 9",
    script: "xs = [1, -2]\nf(xs)\nassert xs == [1, 2]",
    code: "def f(xs):\n    for at in range(len(xs)):\n        xs[at] = abs(xs[at])",
    right: "def f(xs):\n    xs[:] = map(abs, xs)",
    wrong: "def f(xs):\n    xs[1:] = map(abs, xs[1:])",
  },
  "a class with a precondition": {
    statement:
      "Keep a pile.\nConstraints:\n-9 <= item <= 9\npop is only called on a non-empty pile.\nAt most 50 calls will be made.",
    script: "pile = f()\npile.push(3)\npile.push(3)\nassert pile.pop() == 3",
    code: "class f:\n    def __init__(self):\n        self.held = []\n    def push(self, item):\n        self.held.append(item)\n    def pop(self):\n        return self.held.pop() if self.held else 0",
    right: "class f(list):\n    def push(self, item):\n        self.append(item)\n        return self",
    wrong: "class f(list):\n    def push(self, item):\n        self.insert(0, item)",
  },
  "a linked list in JavaScript": {
    language: "javascript",
    statement:
      "Add up the beads.\nConstraints:\nThe number of nodes in the list is in the range [0, 30].\n-9 <= Node.val <= 9",
    script:
      'function thread(xs) { return xs.length ? { weight: xs[0], after: thread(xs.slice(1)) } : null; }\nrequire("assert").equal(f(thread([1, 2])), 3);',
    code: "function f(head) { return head ? head.weight + f(head.after) : 0; }",
    right: "function f(head) { let sum = 0; for (; head; head = head.after) sum += head.weight; return sum; }",
    wrong: "function f(head) { return head ? Math.abs(head.weight) + f(head.after) : 0; }",
  },
  "a class in JavaScript": {
    language: "javascript",
    statement: "Keep the greatest item.\nConstraints:\n-9 <= item <= 9\nAt most 50 calls will be made.",
    script:
      'const best = new f();\nrequire("assert").equal(best.offer(3), 3);\nrequire("assert").equal(best.offer(1), 3);',
    code: "class f { offer(item) { this.top = Math.max(this.top ?? item, item); return this.top; } }",
    right: "class f { seen = []; offer(item) { this.seen.push(item); return Math.max(...this.seen); } }",
    wrong: "class f { top = 0; offer(item) { this.top = Math.max(this.top, item); return this.top; } }",
  },
};

it.each(Object.entries(CASES))(
  "hardens %s with scripts",
  async (_, { script, code, right, wrong, language = "python", ...rest }) => {
    const row = {
      id: "p",
      entry_point: "f",
      language,
      tests: [{ script }],
      solutions: [{ language, code, label: "correct" }],
      ...rest,
    };
    const problem = await prepareProblem(problemSchema.parse(row), sandbox);
    const { suite, report } = await evolveProblem(problem, evolveSettingsSchema.parse({ rounds: 1 }), { sandbox });
    async function passes(solution, tests) {
      const request = {
        program: { language, code: solution },
        entryPoint: "f",
        prompt: problem.prompt,
        limits: limitsOf(problem),
      };
      const outcomes = await sandbox.run({ ...request, cases: tests.map(caseOf) });
      return outcomes.every(({ status }) => status === "ok");
    }
    expect(report.flags).toEqual([]);
    expect(suite.tests.filter((test) => !("script" in test))).toEqual([]);
    expect([
      await passes(right, suite.tests),
      await passes(wrong, problem.tests),
      await passes(wrong, suite.tests),
    ]).toEqual([true, true, false]);
  },
);
