import { expect, test } from "vitest";
import { severalAnswers } from "../../src/evolve/several-answers.js";

const withOutput = (sentence: string): string =>
  `Split the pile.\n\nInput\n\nOne number.\n\nOutput\n\nPrint the split. ${sentence}`;

test.each([
  "If there are several optimal splits, you may print any of them.",
  "If more than one answer exists, any one will be accepted.",
  "In case of a tie, output either one.",
  "Print any sequence that meets the conditions.",
  "You can output the parts in arbitrary order.",
  "Any valid arrangement will be accepted.",
  "If there are multiple solutions, you are allowed to print any.",
  "The order in which you print the pairs does not matter.",
  "If it is possible, print one such split.",
])("finds %s", (sentence) => {
  expect(severalAnswers(withOutput(sentence))).toBe(sentence);
});

test.each([
  "If there are several answers, print the smallest one.",
  "You can print each letter in any case.",
  "Any answer with an absolute error of at most 10^-6 will be accepted.",
  "If there are multiple such splits, print the lexicographically smallest of them.",
  "He may take the stones in any order.",
  "Do not print any extra spaces.",
  "Do not print any other characters.",
  "Print YES if he can make several moves in any order and win.",
  "Determine whether there are many piles without any stones.",
])("passes over %s", (sentence) => {
  expect(severalAnswers(withOutput(sentence))).toBeUndefined();
});
