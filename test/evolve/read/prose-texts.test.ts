import { test } from "vitest";
import { checkWording, prose, type WordingCase } from "./wording-case.js";

const CASES: [string, WordingCase][] = [
  [
    "a word and its length",
    {
      statement: prose(
        "The first and only line contains the word s. It consists of small Latin letters, its length is no less than 1 and no more than 20 letters.",
      ),
      samples: ["hello"],
      legal: ["z", "aaaaaaaaaaaaaaaaaaaa"],
      illegal: ["A", "aaaaaaaaaaaaaaaaaaaaa"],
    },
  ],
  [
    "both cases",
    {
      statement: prose(
        "The first line contains a non-empty word consisting of uppercase and lowercase Latin letters, with length from 1 to 10.",
      ),
      samples: ["HoUse"],
      legal: ["Zz"],
      illegal: ["a1", "aaaaaaaaaaa"],
    },
  ],
  [
    "two strings of one length",
    {
      statement: prose(
        "Each of the first two lines contains a string. The strings' lengths range from 1 to 10 inclusive. It is guaranteed that the strings are of the same length and consist of lowercase English letters.",
      ),
      samples: ["aaaa / aaab"],
      legal: ["z / y"],
      illegal: ["a / aa", "A / a"],
    },
  ],
  [
    "a length on the line before",
    {
      statement: prose(
        'The first line contains integer n (1 ≤ n ≤ 50) — the number of stones.\n\nThe next line contains string s of n characters, each of them is "R", "G" or "B".',
      ),
      samples: ["3 / RRG"],
      legal: ["1 / B"],
      illegal: ["2 / R", "1 / X"],
    },
  ],
  [
    "bars for length",
    {
      statement: prose("The first line contains a string s (1 ≤ |s| ≤ 8) consisting of characters '(' and ')'."),
      samples: ["(()"],
      legal: [")"],
      illegal: ["a", "((((((((("],
    },
  ],
  [
    "digits that are text",
    {
      statement: prose(
        "The first line contains an integer n (1 ≤ n ≤ 100). The second line contains a binary string of length n.",
      ),
      samples: ["4 / 1011"],
      legal: ["2 / 00"],
      illegal: ["2 / 12", "2 / 1"],
    },
  ],
  [
    "six digits",
    {
      statement: prose("The only line contains a string consisting of exactly 6 digits (leading zeros are possible)."),
      samples: ["123456"],
      legal: ["000000"],
      illegal: ["12345", "1234567"],
    },
  ],
  [
    "a list of words",
    {
      statement: prose(
        'The input consists of two lines. Each of them contains the name of a day, which is one of "monday", "friday", "sunday".',
      ),
      samples: ["monday / friday"],
      legal: ["sunday / sunday"],
      illegal: ["monday / today"],
    },
  ],
  [
    "words that only the story lists",
    {
      statement: prose(
        "The only line contains the name of the season.",
        "The year has winter, spring, summer and autumn.",
      ),
      samples: ["winter"],
      legal: ["autumn"],
      illegal: ["wintry"],
    },
  ],
  [
    "a line with spaces",
    {
      statement: prose(
        "The only line contains a sentence consisting of lowercase Latin letters and spaces. Its length is at most 30.",
      ),
      samples: ["to be or not"],
      legal: ["a", "a b"],
      illegal: ["a B"],
    },
  ],
  [
    "a grid",
    {
      statement: prose(
        'The first line contains two integers n and m (1 ≤ n, m ≤ 50).\n\nEach of the next n lines contains m characters. Each character is either "." (free), "#" (wall) or "S" (start). It is guaranteed that there is exactly one "S" in the grid.',
      ),
      samples: ["2 3 / .S. / ##."],
      legal: ["1 1 / S"],
      illegal: ["1 2 / ..", "1 2 / SS", "1 2 / S", "1 2 / Sx"],
    },
  ],
  [
    "a fixed grid",
    {
      statement: prose('The input contains 3 lines, each of 3 characters: "X" or ".".'),
      samples: ["XX. / ... / .XX"],
      legal: ["... / ... / ..."],
      illegal: ["XX / .. / ..", "XXo / ... / ..."],
    },
  ],
  [
    "words, one a line",
    {
      statement: prose(
        "The first line contains an integer n (1 ≤ n ≤ 100). Each of the following n lines contains one word. All the words consist of lowercase Latin letters and possess the lengths of from 1 to 12 characters.",
      ),
      samples: ["2 / word / localization"],
      legal: ["1 / a"],
      illegal: ["1 / A", "2 / a", "1 / aaaaaaaaaaaaa"],
    },
  ],
];

test.each(CASES)("texts in prose: %s", (_, wording) => checkWording(wording));
