import { test } from "vitest";
import { checkWording, prose, type WordingCase } from "./wording-case.js";

const CASES: [string, WordingCase][] = [
  [
    "an array with lost subscripts",
    {
      statement: prose(
        "The first line contains an integer n (1 ≤ n ≤ 105). The second line contains n integers a1, a2, ..., an (0 ≤ ai ≤ 109).",
      ),
      samples: ["3 / 1 2 3"],
      legal: ["1 / 1000000000"],
      illegal: ["2 / 1", "1 / -1"],
    },
  ],
  [
    "an array with no name",
    {
      statement: prose(
        "The first line contains n (2 ≤ n ≤ 100) — the number of boxes. The second line contains n space-separated positive integers not exceeding 1000.",
      ),
      samples: ["3 / 1 2 3"],
      legal: ["2 / 1000 1"],
      illegal: ["2 / 0 1", "2 / 1 1001"],
    },
  ],
  [
    "an array named in brackets",
    {
      statement: prose(
        "The first line contains two integers n and k (1 ≤ k ≤ n ≤ 50). The second line contains n integers, the i-th of them is the height h_i (1 ≤ h_i ≤ 100) of the i-th plank.",
      ),
      samples: ["3 3 / 1 2 3"],
      legal: ["2 1 / 100 1"],
      illegal: ["2 1 / 101 1", "2 1 / 1"],
    },
  ],
  [
    "several cases with a sum",
    {
      statement: prose(
        "Each test contains multiple test cases. The first line contains the number of test cases $t$ ($1 \\le t \\le 10^4$). The description of the test cases follows.\n\nThe first line of each test case contains two integers $n$ and $x$ ($1 \\le n \\le 4$, $1 \\le x \\le 10^9$) — the length of the array and the target.\n\nThe second line of each test case contains $n$ integers $a_1, a_2, \\ldots, a_n$ ($1 \\le a_i \\le n$).\n\nIt is guaranteed that the sum of $n$ over all test cases does not exceed $5$.",
      ),
      samples: ["2 / 2 7 / 1 2 / 1 3 / 1"],
      legal: ["1 / 4 1 / 4 4 4 4"],
      illegal: ["2 / 3 1 / 1 1 1 / 3 1 / 1 1 1", "1 / 1 1 / 2"],
    },
  ],
  [
    "one line a case",
    {
      statement: prose(
        "The first line contains one integer t (1 ≤ t ≤ 1000) — the number of test cases. Then t lines follow, each containing two integers a and b (1 ≤ a ≤ b ≤ 10^9).",
      ),
      samples: ["2 / 1 2 / 3 4"],
      legal: ["1 / 5 5"],
      illegal: ["1 / 2 1", "2 / 1 1"],
    },
  ],
  [
    "cases of strings",
    {
      statement: prose(
        "The first line contains a single integer t (1 ≤ t ≤ 100) — the number of test cases.\n\nEach test case consists of two lines. The first line contains an integer n (1 ≤ n ≤ 50). The second line contains a string s of length n, consisting of lowercase Latin letters.",
      ),
      samples: ["2 / 2 / ab / 1 / z"],
      legal: ["1 / 3 / xyz"],
      illegal: ["1 / 3 / xy"],
    },
  ],
  [
    "a permutation",
    {
      statement: prose(
        "The first line contains n (1 ≤ n ≤ 100). The second line contains n integers p_1, p_2, ..., p_n — a permutation of numbers from 1 to n.",
      ),
      samples: ["3 / 2 3 1"],
      legal: ["1 / 1"],
      illegal: ["2 / 1 1", "2 / 1 3"],
    },
  ],
  [
    "a sorted chain",
    {
      statement: prose(
        "The first line contains n (1 ≤ n ≤ 90). The second line contains n integers t_1, t_2, ..., t_n (1 ≤ t_1 < t_2 < ... < t_n ≤ 90).",
      ),
      samples: ["3 / 7 20 88"],
      legal: ["1 / 90"],
      illegal: ["2 / 5 5", "2 / 6 5", "1 / 91"],
    },
  ],
  [
    "order in words",
    {
      statement: prose(
        "The first line contains n (1 ≤ n ≤ 50). The second line contains n integers x_1, ..., x_n (0 ≤ x_i ≤ 100), given in non-increasing order.",
      ),
      samples: ["3 / 9 5 1"],
      legal: ["2 / 4 4"],
      illegal: ["2 / 4 5"],
    },
  ],
  [
    "all distinct",
    {
      statement: prose(
        "The first line contains n (2 ≤ n ≤ 50). The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 100). All a_i are distinct.",
      ),
      samples: ["3 / 9 5 1"],
      legal: ["2 / 4 5"],
      illegal: ["2 / 4 4"],
    },
  ],
  [
    "rows",
    {
      statement: prose(
        "The first line contains n (1 ≤ n ≤ 100). The i-th of the next n lines contains two integers l_i and r_i (0 ≤ l_i < r_i ≤ 1000) — the ends of the i-th segment.",
      ),
      samples: ["2 / 1 2 / 0 9"],
      legal: ["1 / 0 1000"],
      illegal: ["1 / 3 3"],
    },
  ],
  [
    "a matrix",
    {
      statement: prose(
        "The first line contains two integers n and m (1 ≤ n, m ≤ 100, n·m ≤ 6). Each of the next n lines contains m integers a_{i,1}, a_{i,2}, ..., a_{i,m} (0 ≤ a_{i,j} ≤ 9).",
      ),
      samples: ["2 3 / 1 2 3 / 4 5 6"],
      legal: ["1 1 / 0"],
      illegal: ["1 2 / 1", "1 1 / 10", "1 7 / 1 1 1 1 1 1 1"],
    },
  ],
  [
    "a tree",
    {
      statement: prose(
        "The first line contains n (2 ≤ n ≤ 10^5). Each of the next n - 1 lines contains two integers u and v (1 ≤ u, v ≤ n) — an edge. It is guaranteed that the given edges form a tree.",
      ),
      samples: ["3 / 1 2 / 3 2"],
      legal: ["2 / 2 1"],
      illegal: ["3 / 1 2 / 2 1", "2 / 1 1"],
    },
  ],
  [
    "parents",
    {
      statement: prose(
        "The first line contains n (2 ≤ n ≤ 1000). The second line contains n - 1 integers p_2, p_3, ..., p_n (1 ≤ p_i < i).",
      ),
      samples: ["4 / 1 1 3"],
      legal: ["3 / 1 2"],
      illegal: ["3 / 2 1", "3 / 1 3"],
    },
  ],
  [
    "a connected graph",
    {
      statement: prose(
        "The first line contains two integers n and m (2 ≤ n ≤ 100, 1 ≤ m ≤ 1000). Then m lines follow, each contains three integers a, b, w (1 ≤ a, b ≤ n, 1 ≤ w ≤ 100). The graph is connected and has no self-loops or multiple edges.",
      ),
      samples: ["3 2 / 1 2 5 / 2 3 1"],
      legal: ["3 3 / 1 2 1 / 2 3 1 / 3 1 1"],
      illegal: ["3 1 / 1 2 1", "2 2 / 1 2 1 / 2 1 1", "2 2 / 1 2 1 / 1 1 1"],
    },
  ],
  [
    "typed queries",
    {
      statement: prose(
        'The first line contains two integers n and q (1 ≤ n, q ≤ 1000). Each of the next q lines contains a query of one of two types:\n- "1 p x" (1 ≤ p ≤ n, 0 ≤ x ≤ 50) — assign;\n- "2 l r" (1 ≤ l ≤ r ≤ n) — print the sum.',
      ),
      samples: ["5 3 / 1 2 7 / 2 1 5 / 2 2 2"],
      legal: ["1 1 / 1 1 50"],
      illegal: ["5 1 / 2 3 2", "5 1 / 3 1 1", "5 1 / 1 6 1"],
    },
  ],
  [
    "twice as many",
    {
      statement: prose(
        "The first line contains n (1 ≤ n ≤ 100). The second line contains 2n integers a_1, a_2, ..., a_{2n} (1 ≤ a_i ≤ 10^6).",
      ),
      samples: ["2 / 1 2 3 4"],
      legal: ["1 / 5 5"],
      illegal: ["2 / 5 5"],
    },
  ],
  [
    "a count on the same line",
    {
      statement: prose(
        "The first line contains n (1 ≤ n ≤ 10). Each of the next n lines contains an integer k (0 ≤ k ≤ 5), followed by k distinct integers b_1, ..., b_k (1 ≤ b_j ≤ 9).",
      ),
      samples: ["2 / 2 1 3 / 1 4"],
      legal: ["1 / 0"],
      illegal: ["1 / 2 1", "1 / 2 3 3"],
    },
  ],
  [
    "LeetCode's notation",
    {
      statement:
        "Return the best score.\n\nInput\n\nThe first line contains n and k. The second line contains n integers nums[i].\n\nConstraints:\n\n1 <= nums.length <= 105\n-104 <= nums[i] <= 104\n1 <= k <= nums.length\nAll the values of nums are unique.",
      samples: ["3 2 / 1 -2 3"],
      legal: ["1 1 / -10000"],
      illegal: ["1 2 / 5", "1 1 / 10001", "2 1 / 4 4"],
    },
  ],
];

test.each(CASES)("collections in prose: %s", (_, wording) => checkWording(wording));
