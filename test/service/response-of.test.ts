import { expect, test } from "vitest";
import { responseOf } from "../../src/service/grading/response-of.js";

test.each([
  ["the prompt as it was", "Fix f.\nANSWER", "Fix f.\n"],
  ["a token added by decoding", "<s>Fix f.ANSWER", "Fix f."],
  ["spaces changed by decoding", "<|user|> Fix  f .ANSWER", "<|user|>Fix f."],
  ["a template around the prompt", "system: be brief. user: Fix f.ANSWER", "Fix f."],
  ["a prompt whose start was cut", `${"x ".repeat(150)}Fix f.ANSWER`, `Hello. ${"x ".repeat(150)}Fix f.`],
])("finds the response despite %s", (_, query, prompt) => {
  expect(responseOf(query, prompt)).toBe("ANSWER");
});

test("a prompt that cannot be found is an error, so its code earns nothing", () => {
  expect(() => responseOf("something else", "Fix f.")).toThrow("does not hold its prompt");
});
