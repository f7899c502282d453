import { test } from "vitest";
import { checkWording, drawn, type WordingCase } from "./wording-case.js";

const CASES: [string, WordingCase][] = [
  [
    "a range in words",
    {
      statement: drawn("A B", ["A and B are integers between -50 and 50, inclusive.", "A \\neq B"]),
      samples: ["1 2"],
      legal: ["-50 50"],
      illegal: ["3 3", "51 0"],
    },
  ],
  [
    "an exact length",
    {
      statement: drawn("S", ["S is a string of length 4 consisting of digits.", "The first character of S is not 0."]),
      samples: ["2019"],
      legal: ["1000"],
      illegal: ["123", "0123"],
    },
  ],
  [
    "a grid of single characters",
    {
      statement: drawn("H W / C_{1,1}C_{1,2}\\ldots C_{1,W} / \\vdots / C_{H,1}C_{H,2}\\ldots C_{H,W}", [
        "1 \\leq H, W \\leq 100",
        "C_{i,j} is . or #.",
      ]),
      samples: ["2 3 / .#. / ###"],
      legal: ["1 1 / ."],
      illegal: ["1 2 / .", "1 1 / x"],
    },
  ],
  [
    "a grid with a start and a goal",
    {
      statement: drawn("H W / S_1 / \\vdots / S_H", [
        "1 \\leq H, W \\leq 50",
        "S_i is a string of length W consisting of S, G, ., and #.",
        "There is exactly one S and exactly one G in the grid.",
      ]),
      samples: ["2 2 / S. / #G"],
      legal: ["1 2 / GS"],
      illegal: ["1 2 / S.", "1 3 / SGG"],
    },
  ],
  [
    "cases in a second block",
    {
      statement: drawn(
        "T / \\mathrm{case}_1 / \\vdots / \\mathrm{case}_T / Each case is given in the following format: / N K / A_1 A_2 \\ldots A_N",
        [
          "1 \\leq T \\leq 100",
          "1 \\leq K \\leq N \\leq 3",
          "0 \\leq A_i < 2^{30}",
          "The sum of N over all test cases is at most 4.",
        ],
      ),
      samples: ["2 / 2 1 / 5 6 / 1 1 / 0"],
      legal: ["1 / 1 1 / 1073741823"],
      illegal: ["1 / 1 1 / 1073741824", "2 / 3 1 / 1 1 1 / 2 1 / 1 1"],
    },
  ],
  [
    "queries",
    {
      statement: drawn(
        "N Q / \\text{query}_1 / \\vdots / \\text{query}_Q / Each query is in one of the following formats: / 1 x y / 2 x / 3",
        ["1 \\leq N, Q \\leq 1000", "1 \\leq x \\leq N", "1 \\leq y \\leq 9"],
      ),
      samples: ["3 3 / 1 2 5 / 2 3 / 3"],
      legal: ["1 1 / 3"],
      illegal: ["3 1 / 2 4", "3 1 / 2 1 1"],
    },
  ],
  [
    "a permutation in brackets",
    {
      statement: drawn("N / P_1 P_2 \\ldots P_N / Q_1 Q_2 \\ldots Q_N", [
        "2 \\leq N \\leq 8",
        "(P_1, P_2, \\ldots, P_N) and (Q_1, Q_2, \\ldots, Q_N) are permutations of (1, 2, \\ldots, N).",
      ]),
      samples: ["3 / 1 3 2 / 3 1 2"],
      legal: ["2 / 1 2 / 1 2"],
      illegal: ["2 / 1 1 / 1 2", "2 / 1 2 / 2 2"],
    },
  ],
  [
    "a tree",
    {
      statement: drawn("N / u_1 v_1 / \\vdots / u_{N-1} v_{N-1}", [
        "2 \\leq N \\leq 10^5",
        "1 \\leq u_i, v_i \\leq N",
        "The given graph is a tree.",
      ]),
      samples: ["3 / 1 2 / 1 3"],
      legal: ["2 / 2 1"],
      illegal: ["4 / 1 2 / 2 1 / 3 4"],
    },
  ],
  [
    "distinct points",
    {
      statement: drawn("N / X_1 Y_1 / \\vdots / X_N Y_N", [
        "2 \\leq N \\leq 100",
        "|X_i|, |Y_i| \\leq 1000",
        "The pairs (X_i, Y_i) are distinct.",
      ]),
      samples: ["2 / 0 0 / 0 1"],
      legal: ["2 / -1000 1 / 1 1"],
      illegal: ["2 / 1 1 / 1 1", "2 / 1001 0 / 0 0"],
    },
  ],
  [
    "a sum of an array",
    {
      statement: drawn("N M / A_1 \\ldots A_N", [
        "1 \\leq N \\leq 10",
        "1 \\leq M \\leq 100",
        "1 \\leq A_i",
        "\\sum_{i=1}^{N} A_i \\leq M",
      ]),
      samples: ["2 9 / 4 5"],
      legal: ["1 100 / 100"],
      illegal: ["2 8 / 4 5"],
    },
  ],
  [
    "a condition",
    {
      statement: drawn("Q / t_1 x_1 / \\vdots / t_Q x_Q", [
        "1 \\leq Q \\leq 50",
        "t_i \\in \\{1, 2\\}",
        "1 \\leq x_i \\leq 100",
        "If t_i = 2, then x_i \\leq 10.",
      ]),
      samples: ["2 / 1 70 / 2 3"],
      legal: ["1 / 1 100"],
      illegal: ["1 / 2 11", "1 / 3 1"],
    },
  ],
  [
    "a fixed count",
    {
      statement: drawn("A_1 A_2 \\ldots A_7", ["A_i is an integer between 1 and 13, inclusive."]),
      samples: ["1 4 1 4 2 1 3"],
      legal: ["13 13 13 13 13 13 13"],
      illegal: ["1 2 3", "0 1 1 1 1 1 1"],
    },
  ],
  [
    "strings that differ",
    {
      statement: drawn("N / S_1 / \\vdots / S_N", [
        "1 \\leq N \\leq 100",
        "Each S_i is a string of length between 1 and 5, inclusive, consisting of lowercase English letters.",
        "S_i \\neq S_j (i \\neq j)",
      ]),
      samples: ["2 / ab / c"],
      legal: ["1 / zzzzz"],
      illegal: ["2 / a / a", "1 / aaaaaa"],
    },
  ],
  [
    "two strings",
    {
      statement: drawn("S / T", [
        "S and T are strings of length between 1 and 10 (inclusive) consisting of uppercase English letters.",
        "S and T have the same length.",
      ]),
      samples: ["AB / CD"],
      legal: ["A / A"],
      illegal: ["A / AB"],
    },
  ],
  [
    "words to choose from",
    {
      statement: drawn("N / S_1 / \\vdots / S_N", ["1 \\leq N \\leq 100", "Each S_i is sweet or salty."]),
      samples: ["2 / sweet / sweet"],
      legal: ["1 / salty"],
      illegal: ["1 / sour"],
    },
  ],
  [
    "a decimal",
    {
      statement: drawn("X", ["0 \\leq X < 100", "X is given to the third decimal place."]),
      samples: ["1.012"],
      legal: ["99.999"],
      illegal: ["100.000"],
    },
  ],
  [
    "a fixed first element",
    {
      statement: drawn("N / A_0 A_1 \\ldots A_N", [
        "1 \\leq N \\leq 9",
        "0 \\leq A_i \\leq 9",
        "A_0 = 0",
        "A_i \\leq A_{i+1}",
      ]),
      samples: ["2 / 0 3 3"],
      legal: ["1 / 0 9"],
      illegal: ["1 / 1 2", "2 / 0 2 1"],
    },
  ],
  [
    "a triangle of numbers",
    {
      statement: drawn("N / A_{1,1} / A_{2,1} A_{2,2} / \\vdots / A_{N,1} A_{N,2} \\ldots A_{N,N}", [
        "1 \\leq N \\leq 100",
        "1 \\leq A_{i,j} \\leq N",
      ]),
      samples: ["3 / 1 / 2 3 / 1 1 2"],
      legal: ["2 / 2 / 1 1"],
      illegal: ["2 / 1 / 1", "1 / 2"],
    },
  ],
  [
    "an upper triangle",
    {
      statement: drawn("N / D_{1,2} D_{1,3} \\ldots D_{1,N} / D_{2,3} \\ldots D_{2,N} / \\vdots / D_{N-1,N}", [
        "2 \\leq N \\leq 16",
        "1 \\leq D_{i,j} \\leq 99",
      ]),
      samples: ["4 / 1 5 4 / 7 8 / 6"],
      legal: ["2 / 99"],
      illegal: ["3 / 1 / 1 1"],
    },
  ],
  [
    "a date",
    {
      statement: drawn("S", ["S is a valid date in the year 2019 in the yyyy/mm/dd format."]),
      samples: ["2019/04/30"],
      legal: [],
      illegal: ["2019/13/01", "2019/02/30"],
      unread: ["valid date"],
    },
  ],
  [
    "digits without spaces",
    {
      statement: drawn("N / A_{1,1}A_{1,2}\\dots A_{1,N} / \\vdots / A_{N,1}A_{N,2}\\dots A_{N,N}", [
        "2\\leq N\\leq 9",
        "0\\leq A_{i,j}\\leq 1",
      ]),
      samples: ["2 / 01 / 10"],
      legal: ["2 / 11 / 11"],
      illegal: ["2 / 12 / 11"],
    },
  ],
  [
    "an odd length",
    {
      statement: drawn("S", [
        "S consists of lowercase English letters.",
        "1 \\leq |S| \\leq 99",
        "The length of S is odd.",
      ]),
      samples: ["abc"],
      legal: ["a"],
      illegal: ["ab"],
    },
  ],
  [
    "a constraint that is not understood",
    {
      statement: drawn("N", ["1 \\leq N \\leq 10^9", "N can be written as a sum of two squares."]),
      samples: ["5"],
      legal: [],
      illegal: ["0"],
      unread: ["two squares"],
    },
  ],
];

test.each(CASES)("drawn formats: %s", (_, wording) => checkWording(wording));
