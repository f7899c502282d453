/** A stdio problem with four tests. */
export const DOUBLE = {
  id: "double",
  statement: "Print 2n.",
  tests: [0, 1, 2, 3].map((n) => ({ input: `${n}\n`, output: `${2 * n}\n` })),
  solutions: [{ code: "print(2 * int(input()))", label: "correct" }],
};
export const RIGHT = "n = int(input())\nprint(n + n)";
export const HALF_RIGHT = "n = int(input())\nprint(2 * n if n < 2 else 0)";

/** A function problem whose tests never reach the upper bound. */
export const CLAMP = {
  id: "clamp",
  statement: "Return n, but never less than 10 or more than 50. Constraints: 0 <= n <= 100.",
  entry_point: "clamp",
  tests: [3, 20, 30].map((n) => ({ args: [n], expected: Math.max(10, n) })),
  solutions: [{ code: "def clamp(n):\n    return min(50, max(10, n))\n", label: "correct" }],
};
export const NO_UPPER_BOUND = "def clamp(n):\n    return 10 if n < 10 else n\n";

export function fenced(code: string): string {
  return `Here it is:\n\`\`\`python\n${code}\n\`\`\`\n`;
}
