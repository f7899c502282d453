import { deflateSync } from "node:zlib";

// One row of each format. Each is the same task, to double a number, so one contract fits them all.

export const PROGRAM = "print(2 * int(input()))\n";
export const WRONG_PROGRAM = "print(int(input()) ** 2)\n";
export const FUNCTION = "def double(n):\n    return 2 * n\n";
export const WRONG_FUNCTION = "def double(n):\n    return n * n\n";

const STUB = 'def double(n):\n    """Double n."""\n';
const ASSERTS = ["assert double(2) == 4", "assert double(3) == 6"];
const CASES = [
  { input: "2\n", output: "4\n" },
  { input: "3\n", output: "6\n" },
];
const INPUT_OUTPUT = JSON.stringify({ inputs: ["2\n", "3\n"], outputs: ["4\n", "6\n"] });

/** Base64 of zlib of a pickled string, in protocol 4. */
export function pickled(text: string): string {
  const body = Buffer.from(text);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(body.length);
  const head = [0x80, 4, 0x95, 0, 0, 0, 0, 0, 0, 0, 0, 0x58];
  return deflateSync(Buffer.concat([Buffer.from(head), length, body, Buffer.from([0x94, 0x2e])])).toString("base64");
}

/** `needs` is a column without which the row is bad. */
export const SAMPLES: Record<string, { needs: string; row: Record<string, unknown> }> = {
  nearmiss: {
    needs: "tests",
    row: { id: "d", statement: "Double n.", tests: CASES, solutions: [{ code: PROGRAM, label: "correct" }] },
  },
  humaneval: {
    needs: "test",
    row: {
      task_id: "d",
      prompt: STUB,
      entry_point: "double",
      canonical_solution: "    return 2 * n\n",
      test: "def check(candidate):\n    assert candidate(2) == 4\n    assert candidate(3) == 6\n",
    },
  },
  evalplus: {
    needs: "canonical_solution",
    row: {
      task_id: "d",
      prompt: STUB,
      entry_point: "double",
      canonical_solution: "    return 2 * n\n",
      contract: '\n    assert n > 0, "invalid inputs" # $_CONTRACT_$\n',
      base_input: [[2]],
      plus_input: [[3]],
      atol: 0,
    },
  },
  leetcodedataset: {
    needs: "test",
    row: {
      task_id: "d",
      problem_description: "Double n.",
      starter_code: "class Solution:\n    def double(self, n: int) -> int:\n        ",
      prompt: "from math import *\n",
      completion: "class Solution:\n    def double(self, n):\n        return pow(2, 1, 5) * n\n",
      entry_point: "Solution().double",
      test: "def check(candidate):\n    assert candidate(n = 2) == 4\n    assert candidate(n = 3) == 6\n",
    },
  },
  humanevalpack: {
    needs: "task_id",
    row: {
      task_id: "JavaScript/1",
      prompt: "/* Double n. */\nconst double = (n) => {\n",
      declaration: "const double = (n) => {\n",
      canonical_solution: "  return 2 * n\n}\n",
      buggy_solution: "  return n * n\n}\n",
      test: "const testDouble = () => {\n  console.assert(double(2) === 4)\n  console.assert(double(3) === 6)\n}\n",
    },
  },
  mbpp: {
    needs: "test_list",
    row: {
      task_id: 7,
      text: "Double n.",
      code: "def double(n):\r\n\treturn 2 * n",
      test_setup_code: "",
      test_list: [ASSERTS[0]],
      challenge_test_list: [ASSERTS[1]],
    },
  },
  apps: {
    needs: "input_output",
    row: { problem_id: 7, question: "Double n.", solutions: JSON.stringify([PROGRAM]), input_output: INPUT_OUTPUT },
  },
  taco: {
    needs: "question",
    row: { question: "Double n.", solutions: "[]", input_output: INPUT_OUTPUT, time_limit: "1 second", raw_tags: "[]" },
  },
  codecontests: {
    needs: "description",
    row: {
      name: "d",
      description: "Double n.",
      public_tests: { input: ["2\n"], output: ["4\n"] },
      private_tests: { input: [], output: [] },
      generated_tests: { input: ["3\n"], output: ["6\n"] },
      solutions: { language: [3, 1], solution: [PROGRAM, "print 2 * input()"] },
      incorrect_solutions: { language: [3], solution: [WRONG_PROGRAM] },
      time_limit: { seconds: 1, nanos: 500_000_000 },
      memory_limit_bytes: 256_000_000,
    },
  },
  "codecontests-plus": {
    needs: "test_cases",
    row: {
      id: "d",
      description: "Double n.",
      test_cases: CASES,
      correct_submissions: [{ code: PROGRAM, language: "py3" }],
      incorrect_submissions: [{ code: WRONG_PROGRAM, language: "py3" }],
    },
  },
  livecodebench: {
    needs: "question_content",
    row: {
      question_id: "d",
      question_content: "Double n.",
      starter_code: "class Solution:\n    def double(self, n: int) -> int:\n        ",
      public_test_cases: JSON.stringify([{ input: "2", output: "4", testtype: "functional" }]),
      private_test_cases: pickled(JSON.stringify([{ input: "3", output: "6", testtype: "functional" }])),
      metadata: '{"func_name": "double"}',
    },
  },
  acecode: {
    needs: "test_cases",
    row: { id: "d", question: "Double n.", test_cases: ASSERTS, inferences: [{ completion: FUNCTION, pass_rate: 1 }] },
  },
  evolvecoder: { needs: "tests", row: { id: "d", question: "Double n.", tests: [...ASSERTS, ...ASSERTS] } },
  kodcode: {
    needs: "test",
    row: {
      question_id: "d",
      question: "Double n.",
      solution: FUNCTION,
      test: `from solution import double\n\ndef test_two():\n    ${ASSERTS[0]}\n\ndef test_three():\n    ${ASSERTS[1]}\n`,
    },
  },
  verl: {
    needs: "reward_model",
    row: {
      data_source: "own",
      prompt: [{ role: "user", content: "Double n." }],
      reward_model: { style: "rule", ground_truth: INPUT_OUTPUT },
      extra_info: { split: "train", index: 0 },
    },
  },
  "open-r1": {
    needs: "verification_info",
    row: {
      problem_id: "d",
      problem_statement: "Double n.",
      gold_standard_solution: `\`\`\`python\n${PROGRAM}\`\`\``,
      verification_info: { language: "python", test_cases: CASES.map((it) => ({ ...it, type: "stdin_stdout" })) },
    },
  },
  deepcoder: { needs: "tests", row: { problem: "Double n.", tests: INPUT_OUTPUT, solutions: [PROGRAM] } },
  "multipl-e": {
    needs: "prompt",
    row: {
      name: "d",
      language: "py",
      prompt: STUB,
      tests: "def check(candidate):\n    assert candidate(2) == 4\n    assert candidate(3) == 6\n\ncheck(double)\n",
      stop_tokens: ["\ndef"],
    },
  },
  skyrl: {
    needs: "reward_spec",
    row: { prompt: [{ role: "user", content: "Double n." }], reward_spec: { ground_truth: JSON.stringify(CASES) } },
  },
  "nemo-gym": {
    needs: "verifier_metadata",
    row: {
      responses_create_params: { input: [{ role: "user", content: [{ type: "input_text", text: "Double n." }] }] },
      verifier_metadata: { unit_tests: JSON.parse(INPUT_OUTPUT) },
    },
  },
  bigcodebench: {
    needs: "test",
    row: {
      task_id: "d",
      complete_prompt: STUB,
      instruct_prompt: "Double n.",
      canonical_solution: "    return 2 * n\n",
      entry_point: "double",
      test: `import unittest\nclass TestCases(unittest.TestCase):\n${ASSERTS.map((line, at) => `    def test_${at}(self):\n        ${line}\n`).join("")}`,
    },
  },
  codeforces: {
    needs: "description",
    row: { id: "1/A", description: "Double n.", examples: CASES.slice(0, 1), official_tests: CASES, time_limit: 1 },
  },
  "codecontests-o": {
    needs: "corner_cases",
    row: {
      name: "d",
      description: "Double n.",
      corner_cases: CASES.map(({ input, output }) => ({ input: { stdin: input }, output: { stdout: output } })),
    },
  },
  klear: {
    needs: "reward",
    row: {
      custom_id: "d",
      question: "Double n.",
      reward: { ground_truth: { input_output: CASES } },
      "time-limit": "1",
    },
  },
  table: { needs: "outputs", row: { statement: "Double n.", ...JSON.parse(INPUT_OUTPUT), solutions: PROGRAM } },
  trl: { needs: "ground_truth", row: { problem_id: "d", prompt: "Double n.", ground_truth: JSON.stringify(ASSERTS) } },
};
