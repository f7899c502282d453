import { test } from "vitest";
import { checkWording, prose, type WordingCase } from "./wording-case.js";

const CASES: [string, WordingCase][] = [
  [
    "lost superscripts",
    {
      statement: prose(
        "The input contains three positive integer numbers in the first line: p, q and r (1 ≤ p, q, r ≤ 109).",
      ),
      samples: ["6 6 4"],
      legal: ["1000000000 1 1"],
      illegal: ["1000000001 1 1", "0 1 1"],
    },
  ],
  [
    "LaTeX between dollars",
    {
      statement: prose(
        "The only line contains two integers $$$w$$$ and $$$h$$$ ($$$1 \\le w \\le 2 \\cdot 10^5$$$, $$$0 \\le h < w$$$).",
      ),
      samples: ["5 2"],
      legal: ["200000 199999"],
      illegal: ["5 5", "200001 0"],
    },
  ],
  [
    "Unicode powers",
    {
      statement: prose("You are given two integers a and b (−10⁶ ≤ a ≤ b ≤ 10⁶)."),
      samples: ["1 2"],
      legal: ["-1000000 1000000"],
      illegal: ["2 1", "-1000001 0"],
    },
  ],
  [
    "ASCII signs and commas in numbers",
    {
      statement: prose("The first line has an integer k (1 <= k <= 1,000,000)."),
      samples: ["7"],
      legal: ["1000000"],
      illegal: ["1000001"],
    },
  ],
  [
    "one number a line",
    {
      statement: prose(
        "The first line contains integer a. The second line contains integer b. The third line contains integer c (1 ≤ a, b, c ≤ 10).",
      ),
      samples: ["1 / 2 / 3"],
      legal: ["10 / 10 / 1"],
      illegal: ["1 2 3", "11 / 1 / 1"],
    },
  ],
  [
    "each on its own line",
    {
      statement: prose(
        "Input data contains integer numbers k, l, m and d, each number in a separate line (1 ≤ k, l, m ≤ 10, 1 ≤ d ≤ 10^{5}).",
      ),
      samples: ["1 / 2 / 3 / 12"],
      legal: ["10 / 1 / 1 / 100000"],
      illegal: ["11 / 1 / 1 / 1"],
    },
  ],
  [
    "a limit in the next sentence",
    {
      statement: prose(
        "The first line contains four integers a, b, c, d. Each of them is between 1 and 500, inclusive.",
      ),
      samples: ["1 2 3 4"],
      legal: ["500 500 1 1"],
      illegal: ["501 1 1 1", "1 1 1 0"],
    },
  ],
  [
    "no names",
    {
      statement: prose("The single line contains two non-negative integers, each not greater than 10^{9}."),
      samples: ["3 4"],
      legal: ["0 1000000000"],
      illegal: ["-1 4", "1 1000000001"],
    },
  ],
  [
    "absolute values",
    {
      statement: prose("The first line contains two integers x and y (|x|, |y| ≤ 1000, x ≠ y)."),
      samples: ["3 4"],
      legal: ["-1000 1000"],
      illegal: ["-1001 0", "2 2"],
    },
  ],
  [
    "absolute values in words",
    {
      statement: prose(
        "The only line contains three integers A, B and C. The absolute value of each number does not exceed 10^{5}.",
      ),
      samples: ["1 -5 6"],
      legal: ["-100000 0 0"],
      illegal: ["-100001 0 0"],
    },
  ],
  [
    "a sum and a product",
    {
      statement: prose("The only line contains three integers n, m and k (0 ≤ n, m ≤ 1000, 1 ≤ n + m, 0 ≤ k ≤ n·m)."),
      samples: ["3 4 5"],
      legal: ["0 1 0"],
      illegal: ["0 0 0", "2 2 5"],
    },
  ],
  [
    "a product without a sign",
    {
      statement: prose("The first line contains integers n, m, k (1 ≤ n, m ≤ 100, 1 ≤ k ≤ 2nm)."),
      samples: ["3 4 5"],
      legal: ["2 2 8"],
      illegal: ["2 2 9"],
    },
  ],
  [
    "a fraction",
    {
      statement: prose(
        "The first line contains two integers $n$ and $k$ ($2 \\le n \\le 100$; $1 \\le k \\le \\frac{n(n-1)}{2}$).",
      ),
      samples: ["4 2"],
      legal: ["4 6"],
      illegal: ["4 7"],
    },
  ],
  [
    "parity",
    {
      statement: prose("The only line contains one integer n (3 ≤ n ≤ 101; n is odd)."),
      samples: ["3"],
      legal: ["101"],
      illegal: ["4"],
    },
  ],
  [
    "primes",
    {
      statement: prose(
        "The first line contains two positive integers n and m (2 ≤ n < m ≤ 50). It is guaranteed that n is prime.",
      ),
      samples: ["3 5"],
      legal: ["47 50"],
      illegal: ["4 5", "5 5"],
    },
  ],
  [
    "a promise in symbols",
    {
      statement: prose(
        "The first line contains four integers a, b, c, d (1 ≤ a, b, c, d ≤ 1000). It is guaranteed that a + b > c.",
      ),
      samples: ["2 2 3 1"],
      legal: ["1 1 1 1"],
      illegal: ["1 1 2 1"],
    },
  ],
  [
    "distinct scalars",
    {
      statement: prose(
        "The first line contains three distinct integers x_{1}, x_{2} and x_{3} (1 ≤ x_{i} ≤ 100) — the coordinates of the houses.",
      ),
      samples: ["7 1 4"],
      legal: ["100 1 2"],
      illegal: ["1 1 2", "1 2 101"],
    },
  ],
  [
    "points that differ",
    {
      statement: prose(
        "The first line contains four integers x_{1}, y_{1}, x_{2}, y_{2} ( - 100 ≤ x_{1}, y_{1}, x_{2}, y_{2} ≤ 100). It is guaranteed that the given points are distinct.",
      ),
      samples: ["0 0 0 1"],
      legal: ["1 1 2 1"],
      illegal: ["1 2 1 2"],
    },
  ],
  [
    "a limit in the story",
    {
      statement: prose(
        "The first line contains two integers a and b (1 ≤ a, b ≤ 100).",
        "Ann has a apples and b (b ≤ a) baskets.",
      ),
      samples: ["5 2"],
      legal: ["5 5"],
      illegal: ["2 5"],
    },
  ],
  [
    "digits",
    {
      statement: prose("The only line contains a positive integer without leading zeros. It has at most 18 digits."),
      samples: ["120"],
      legal: ["999999999999999999"],
      illegal: ["012", "1000000000000000000", "0"],
    },
  ],
  [
    "either of two",
    {
      statement: prose("The only line contains two integers a and b (0 ≤ a, b ≤ 9, a > 0 or b > 0)."),
      samples: ["1 2"],
      legal: ["0 1", "1 0"],
      illegal: ["0 0"],
    },
  ],
  [
    "a set of values",
    {
      statement: prose("The only line contains integers n and t (1 ≤ n ≤ 50, t \\in \\{1, 2, 5\\})."),
      samples: ["4 2"],
      legal: ["4 5"],
      illegal: ["4 3"],
    },
  ],
  [
    "decimals",
    {
      statement: prose(
        "The only line contains an integer n and a real number p (1 ≤ n ≤ 20, 0 ≤ p ≤ 1), given with two digits after the point.",
      ),
      samples: ["3 0.50"],
      legal: ["20 1.00"],
      illegal: ["3 1.01", "3 -0.10"],
    },
  ],
  [
    "a time",
    {
      statement: prose(
        "The first line contains the current time in the format hh:mm (00 ≤ hh ≤ 23, 00 ≤ mm ≤ 59). The second line contains an integer a (0 ≤ a ≤ 10^{4}).",
      ),
      samples: ["23:59 / 10"],
      legal: ["00:00 / 0"],
      illegal: ["24:00 / 1", "1:00 / 1", "10:60 / 1"],
    },
  ],
  [
    "times with no stated range",
    {
      statement: prose(
        "The first line contains the time s in 24-hour format hh:mm. The second line contains the time t in the same format.",
      ),
      samples: ["05:50 / 05:44"],
      legal: ["23:59 / 00:00"],
      illegal: ["25:00 / 01:00", "01:00 / 01:61"],
    },
  ],
  [
    "a square of a board",
    {
      statement: prose(
        "The only line contains a square of the board in the format \"xy\", where 'x' is a letter from 'a' to 'e' and 'y' is a digit from '1' to '5'.",
      ),
      samples: ["c4"],
      legal: ["a1", "e5"],
      illegal: ["f1", "a6", "aa1"],
    },
  ],
  [
    "a row and a seat",
    {
      statement: prose(
        "The only line contains a ticket in the format rs, where r (1 ≤ r ≤ 500) is the row and s is the seat, denoted as letter from 'a' to 'd'.",
      ),
      samples: ["12a", "3c"],
      legal: ["500d"],
      illegal: ["501a", "1e", "1aa"],
    },
  ],
  [
    "a table of fixed size",
    {
      statement: prose("The input consists of three lines, each line contains three integers from 0 to 100."),
      samples: ["1 0 0 / 0 0 0 / 0 0 1"],
      legal: ["100 0 0 / 0 5 0 / 0 0 0"],
      illegal: ["101 0 0 / 0 0 0 / 0 0 0"],
    },
  ],
  [
    "a rule that a sample breaks",
    {
      statement: prose("The only line contains integers n and k (1 ≤ k ≤ n ≤ 100)."),
      samples: ["3 5"],
      legal: [],
      illegal: ["101 1"],
      unread: ["1 \u2264 k \u2264 n"],
    },
  ],
  [
    "a promise that is not understood",
    {
      statement: prose(
        "The only line contains integers a and b (1 ≤ a, b ≤ 100). It is guaranteed that the game ends.",
      ),
      samples: ["3 5"],
      legal: [],
      illegal: ["101 1"],
      unread: ["the game ends"],
    },
  ],
];

test.each(CASES)("numbers in prose: %s", (_, wording) => checkWording(wording));
