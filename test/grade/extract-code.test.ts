import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { codeSpan, extractCode } from "../../src/grade/extract-code.js";
import { withPrompt } from "../../src/grade/prompt.js";

const fence = (code, tag = "python") => `\`\`\`${tag}\n${code}\n\`\`\`\n`;
const RIGHT = "def half(n):\n    return n // 2";
const DRAFT = "def half(n):\n    return n";
const PROMPT = 'def half(n):\n    """Halve n."""\n';
const CALL = { language: "python", entryPoint: "half" };

describe("extractCode", () => {
  it.each([
    ["no fence", RIGHT],
    ["sentences around unfenced code", `Sure, here it is:\n\n${RIGHT}\n\nThis halves n.`],
    ["a think block", `<think>\n${fence(DRAFT)}</think>\n${fence(RIGHT)}`],
    ["a think block that the prompt opened", `Hmm.\n${fence(RIGHT)}No.</think>${fence(RIGHT, "")}`],
    ["a second attempt", `${fence(DRAFT)}Or rather:\n${fence(RIGHT, "py")}`],
    ["an example and its output", `${fence(RIGHT)}Use:\n${fence("print(half(4))")}${fence("2", "")}`],
    ["a shell block", `${fence(RIGHT)}${fence("python half.py", "bash")}`],
    ["a fence that is cut off", `Here:\n\`\`\`python\n${RIGHT}`],
    ["a fence that the prompt opened", `${RIGHT}\n\`\`\`\nThat is all (I think).`],
    ["fences that share a line", `Here: \`\`\`python\n${RIGHT}\`\`\``],
    ["a fence in a list", `1. Write:\n${fence(RIGHT).replace(/^/gm, "   ")}`],
    ["tildes and CRLF", `~~~Python3\n${RIGHT}\n~~~\n`.replaceAll("\n", "\r\n")],
    ["a bulleted note after unfenced code", `${RIGHT}\n\n- It runs in O(1) time\nThe function uses (floor) division`],
    ["Code Llama's tags", `[PYTHON]\n${RIGHT}\n[/PYTHON]`],
    ["a signature that is quoted later", `${fence(RIGHT)}The signature:\n${fence("def half(n):")}`],
    ["answer tags and an end token", `<answer>\n${RIGHT}\n</answer><|im_end|>`],
  ])("copes with %s", (_, completion) => {
    expect(extractCode(completion, CALL)?.trim()).toBe(RIGHT);
  });

  it.each([
    "",
    "I am not able to do that.",
    "Let me think (carefully) about it.",
    `<think>\n${fence(RIGHT)}`,
    `<think>${fence(RIGHT)}</think>`,
    fence("int half(int n);", "cpp"),
  ])("finds nothing in %j", (completion) => {
    expect(extractCode(completion, CALL)).toBeUndefined();
  });

  it.each([
    'def half(n):\n    """\n    ```\n    half(2)\n    ```\n    """\n    return n // 2',
    'def half(n):\n    return n.split("</think>")',
    'def half(n):\n    return "<think>a</think>" + "```"',
  ])("leaves marks inside code alone: %j", (code) => {
    expect(extractCode(fence(code), CALL)?.trim()).toBe(code);
    expect(extractCode(code, CALL)?.trim()).toBe(code);
  });

  it("brings along imports and helpers from other blocks, but not tests", () => {
    const parts = ["import math", "def floor(x):\n    return math.floor(x)", "def half(n):\n    return floor(n / 2)"];
    const completion = [...parts, "def test():\n    assert half(2)"].map((part) => fence(part)).join("Then:\n");
    expect(extractCode(completion, CALL)?.trim()).toBe(parts.join("\n"));
  });

  it.each([
    ["    m = n // 2\n    return m\n", "    m = n // 2\n    return m"],
    ["m = n // 2\n    return m", "    m = n // 2\n    return m"],
    [fence("if n:\n    return n // 2\nreturn 0"), "    if n:\n        return n // 2\n    return 0"],
    [`    return n // 2\n\`\`\`\n${fence("print(half(2))")}`, "    return n // 2"],
    ["\tm = n // 2\n\treturn m", "    m = n // 2\n    return m"],
    ["   m = n // 2\n    return m", "    m = n // 2\n    return m"],
    ["    def g(): pass\n    return g()", "    def g(): pass\n    return g()"],
  ])("continues the prompt with the body %j", (completion, body) => {
    expect(extractCode(completion, { ...CALL, prompt: PROMPT })).toBe(`${PROMPT}${body}\n`);
  });

  it("closes a JavaScript body that lacks its brace", () => {
    const context = { language: "javascript", entryPoint: "half", prompt: "const half = (n) => {\n" };
    for (const body of ["  return n / 2\n}", "  return n / 2"]) {
      expect(extractCode(body, context)).toBe("const half = (n) => {\n  return n / 2\n}\n");
    }
  });

  it("takes the last whole program where there is no entry point", () => {
    const program = `${RIGHT}\nprint(half(int(input())))`;
    const completion = fence("print(input())") + fence(program) + fence("print(half(8))") + fence("8\n4", "");
    expect(extractCode(completion, { language: "python" })?.trim()).toBe(program);
    const cpp = fence("int main() {}", "c++") + fence("int helper();", "cpp");
    expect(extractCode(cpp, { language: "cpp" })).toBe("int main() {}\n");
  });

  it("brings along constants, and passes over a block that only quotes the program", () => {
    const program = "n = 7\nprint(n % MOD)";
    const completion = fence("MOD = 5") + fence(program) + fence("print(n % MOD)");
    expect(extractCode(completion, { language: "python" })?.trim()).toBe(`MOD = 5\n${program}`);
  });

  it("never throws, and ends on a megabyte of any one mark", () => {
    const marks = [
      "```",
      "```\n",
      "```py\nf(\n",
      "<think>",
      "\n<think>",
      "</think>",
      "<|a|>",
      " ",
      "\n",
      "a(",
      "A b ",
      "def f",
      "'</think>",
      "user\n",
      "<tool_call>",
      '"""',
      "```py\n/*'\"\n```\n",
    ];
    const context = { ...CALL, prompt: PROMPT };
    const text = fc.array(fc.constantFrom(...marks, "half", "return ")).map((parts) => parts.join(""));
    const isText = (completion) => typeof (extractCode(completion, context) ?? "") === "string";
    fc.assert(fc.property(text, isText), { seed: 1 });
    expect(marks.every((mark) => isText(mark.repeat(2 ** 20 / mark.length)))).toBe(true);
  });
});

describe("a reply with reasoning and tools", () => {
  const json = JSON.stringify({ code: RIGHT });
  const trace = fence(`${DRAFT}\nSyntaxError`, "");

  it.each([
    ["Seed", `<seed:think>${fence(DRAFT)}`, "</seed:think>"],
    ["Magistral", `[THINK]Hm.\n${fence(DRAFT)}`, "[/THINK]"],
    ["Kimi", `◁think▷${fence(DRAFT)}`, "◁/think▷"],
    ["a closer on the fence", `<think>${fence(DRAFT).trimEnd()}`, "</think>"],
    ["apostrophes round the closer", `<think>${fence(DRAFT)}That's it.`, "</think>Here's it.\n"],
    ["a fence left open", `<think>\n\`\`\`python\n${DRAFT}\n`, "</think>\n"],
    ["a quoted closer", `<think>I end with "</think>".\n${fence(DRAFT)}`, "</think>"],
    [
      "gpt-oss",
      `<|channel|>analysis<|message|>${fence(DRAFT)}`,
      "<|end|><|start|>assistant<|channel|>final<|message|>",
    ],
    ["gpt-oss without its tokens", `analysisFirst:\n${fence(DRAFT)}Good.`, "assistantfinal"],
  ])("in the form of %s has code only after its reasoning", (_, reasoning, closer) => {
    expect(extractCode(reasoning, CALL)).toBeUndefined();
    expect(extractCode(`${reasoning}${closer}I cannot.`, CALL)).toBeUndefined();
    expect(extractCode(reasoning + closer + fence(RIGHT), CALL)?.trim()).toBe(RIGHT);
    expect(extractCode(reasoning + closer + fence(RIGHT), { ...CALL, reasoningOpen: true })?.trim()).toBe(RIGHT);
  });

  it("must close reasoning that the prompt opened", () => {
    expect(extractCode(fence(RIGHT), { ...CALL, reasoningOpen: true })).toBeUndefined();
  });

  it.each([
    `<tool_call>\n{"name": "run", "arguments": ${json}}\n</tool_call>`,
    `<tool_call>{"name": "run", "arguments": ${JSON.stringify(json)}}`,
    `<tool_call>{"name": "run", "arguments": ${JSON.stringify({ solution: fence(RIGHT) })}}</tool_call>`,
    `<tool_call>\n<function=run>\n<parameter=code>\n${RIGHT}\n</parameter>\n</function>\n</tool_call>`,
    `<tool_call>run\n<arg_key>code</arg_key>\n<arg_value>${RIGHT}</arg_value>\n</tool_call>`,
    `[TOOL_CALLS][{"name": "run", "arguments": ${json}}]</s>`,
    `[TOOL_CALLS]run[ARGS]${json}`,
    `<|python_tag|>{"name": "run", "parameters": ${json}}<|eom_id|>`,
    `{"name": "run", "parameters": ${json}}`,
    `<｜tool▁call▁begin｜>function<｜tool▁sep｜>run\n${fence(json, "json")}<｜tool▁call▁end｜>`,
    `<|channel|>commentary to=functions.run <|constrain|>json<|message|>${json}<|call|>`,
    `analysisTry it.assistantcommentary to=functions.run json${json}functions.run to=assistantcommentaryOKassistantfinalDone.`,
    `${fence(DRAFT)}<tool_call>{"name": "run", "arguments": ${json}}</tool_call>\nuser\nOK\nassistant\nHm.</think>Done (all).`,
  ])("takes the code of the call %j", (completion) => {
    expect(extractCode(completion, CALL)?.trim()).toBe(RIGHT);
  });

  it.each([
    `<tool_response>\n${trace}</tool_response>`,
    `<tool_response>\n${trace}`,
    `<|im_end|>\n<|im_start|>user\n${trace}<|im_end|>\n<|im_start|>assistant\nRight.`,
    `<|eot_id|><|start_header_id|>ipython<|end_header_id|>\n${trace}<|eot_id|>`,
    `[TOOL_RESULTS]${trace}[/TOOL_RESULTS]`,
    `user\n${trace}assistant\nIt stands.`,
    `<|start|>functions.run to=assistant<|channel|>commentary<|message|>${trace}<|end|>`,
  ])("never takes code from the turn %j", (turn) => {
    expect(extractCode(fence(RIGHT) + turn, CALL)?.trim()).toBe(RIGHT);
    expect(extractCode(`No.\n${turn}`, CALL)).toBeUndefined();
  });

  it.each([
    "def half(n):\n    # drops </think> and <tool_call>\n    return n // 2",
    'NOTE = """\n<think>\nuser\n</think>\n"""\ndef half(n):\n    return n // 2',
    "NOTE = '''\n```python\nhalf(2)\n```\n'''\ndef half(n):\n    return n // 2",
    'def half(n):\n    return n.strip(\'"""\')',
  ])("keeps the marks in %j", (code) => {
    expect(extractCode(`${fence(code)}It has no """ left.`, CALL)?.trim()).toBe(code);
  });
});

describe("a reply with several blocks", () => {
  const STDIO = { language: "python" };
  const program = "import sys\ndef go():\n    n = int(sys.stdin.read())\n    n *= 2\n    print(n)\ngo()";
  const plain = "n = int(input())\nm = n * 2\nprint(m)";

  it.each([
    [program, "n = int(sys.stdin.read())  # reads"],
    [program, "def go():\n    n = int(sys.stdin.read())\n    n *= 2\n    print(n)"],
    [program, "n = int(sys.stdin.read())\n...\nprint(n)"],
    [program, "import io\nsys.stdin = io.StringIO('4')\ngo()"],
    [program, "if __name__ == '__main__':\n    go()"],
    [plain, "int(input())"],
    [plain, "print(m, flush=True)"],
    [plain, "print(4 * 2)"],
    [plain, 'Traceback (most recent call last):\n  File "a.py", line 1\n    print(int(input()))'],
  ])("keeps %j when %j follows", (whole, after) => {
    expect(extractCode(fence(whole) + fence(after), STDIO)?.trim()).toBe(whole);
  });

  it.each([
    ["n = int(input())\nprint('debug')\nprint(n)", "n = int(input())\nprint(n)"],
    ["input = open(0).readline\nprint(input())", plain],
    [program, "print(2 * int(sys.stdin.read()))"],
    [plain, "for n, m in [map(int, input().split())]:\n    print(f'{n} {m}')"],
    [plain, program],
  ])("drops the draft %j for %j", (draft, final) => {
    expect(extractCode(fence(draft) + fence(final), STDIO)?.trim()).toBe(final);
  });

  it("does not bring a draft along for its imports", () => {
    const final = "from math import floor\ndef half(n):\n    return floor(len(deque(range(n))) / 2)";
    const draft = `import math\nfrom collections import deque\n${DRAFT}`;
    expect(extractCode(fence(draft) + fence(final), CALL)?.trim()).toBe(final);
  });

  it("keeps a function, or a C++ program, of which a part is quoted", () => {
    const whole = "def half(n):\n    m = n // 2\n    return m";
    for (const part of ["def half(n):\n    m = n // 2", "def half(n):\n    ...", "def half(x):\n    pass"]) {
      expect(extractCode(fence(whole) + fence(part), CALL)?.trim()).toBe(whole);
    }
    const main = 'int main() {\n  puts("a");\n}';
    const cpp = fence(`#include <cstdio>\n${main}`, "cpp") + fence(main, "cpp");
    expect(extractCode(cpp, { language: "cpp" })).toContain("#include");
  });

  it.each([
    [CALL, "def down(n):\n    return n // 2", "def half(n):\n    return next(map(down, [n]))"],
    [CALL, "two = 2", "def down(n):\n    return n // two", "def half(n):\n    return down(n)"],
    [CALL, "from operator import (\n    floordiv,\n    add,\n)", "def half(n):\n    return floordiv(n, 2)"],
    [CALL, "from heapq import *", "class Base:\n    pass", "class Solution(Base):\n    def half(self, n): return n"],
    [STDIO, "n = int(input())", "print(n * 2)"],
    [STDIO, "def go():\n    print(input())", "go()"],
  ])("joins the parts of one program (%#)", (context, ...parts) => {
    const completion = [...parts, "n = 4\nassert half(n) == 2"].map((part) => fence(part)).join("Next:\n");
    expect(extractCode(completion, context)?.trim()).toBe(parts.join("\n"));
  });

  it.each(["# Read.\nprint(input())", "try:\n    print(input())\nexcept EOFError:\n    pass", '"""Echo."""\nprint(1)'])(
    "takes %j from a fence that the prompt opened",
    (code) => {
      for (const rest of ["\n```", "```\nDone.", `\n\`\`\`\nIt prints:\n${fence("1", "")}`]) {
        expect(extractCode(code + rest, STDIO)?.trim()).toBe(code);
      }
    },
  );

  it.each(["# Answer\n", "O(n) time\n", "With f(n) = 2n:\n"])("does not take %j for code", (lead) => {
    expect(extractCode(lead + fence(plain, ""), STDIO)?.trim()).toBe(plain);
  });
});

it("finds where the code lies in the completion", () => {
  const around = fc.constantFrom("", "Fine.\n", `<think>${fence(RIGHT)}</think>`, fence("two = 2"), "😀 Yes.\r\n");
  const wrap = fc.constantFrom(fence, (code) => `Here: \`\`\`py\n\n${code}\`\`\`\n`);
  const property = fc.property(around, wrap, around, (before, fenced, after) => {
    const completion = before + fenced(RIGHT) + after;
    expect(completion.slice(...codeSpan(completion, CALL))).toBe(RIGHT);
  });
  fc.assert(property, { seed: 1 });
});

describe("withPrompt", () => {
  it("adds what stands above the stub, once, and keeps a future import first", () => {
    const suite = { entry_point: "half", prompt: `import math\n\n@cache\n${PROMPT}` };
    const once = withPrompt({ language: "python", code: `from __future__ import annotations\n${RIGHT}` }, suite);
    expect(once.code).toBe(`from __future__ import annotations\nimport math\n\n${RIGHT}`);
    expect(withPrompt(once, suite)).toEqual(once);
  });

  it("does not declare a JavaScript name twice", () => {
    const suite = { entry_point: "f", prompt: "const a = () => {\n}\nconst b = 2\nconst f = () => {\n" };
    const { code } = withPrompt({ language: "javascript", code: "function a() {}" }, suite);
    expect(code).toBe("const b = 2\nfunction a() {}");
  });
});
