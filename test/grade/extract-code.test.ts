import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { extractCode } from "../../src/grade/extract-code.js";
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
    ];
    const context = { ...CALL, prompt: PROMPT };
    const text = fc.array(fc.constantFrom(...marks, "half", "return ")).map((parts) => parts.join(""));
    const isText = (completion) => typeof (extractCode(completion, context) ?? "") === "string";
    fc.assert(fc.property(text, isText), { seed: 1 });
    expect(marks.every((mark) => isText(mark.repeat(2 ** 20 / mark.length)))).toBe(true);
  });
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
