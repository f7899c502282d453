import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { checkPrompts, PROMPT_FOLDER, readPromptFolder, renderPrompt } from "../../src/model/prompt-files.js";

it("fills slots once, so that braces in a statement stay", () => {
  const prompt = renderPrompt("solution", { language: "Python", problem: "Print {{language}} and $&." });
  expect(prompt).toContain("problem in Python.\n\nPrint {{language}} and $&.");
});

it("takes overrides from a folder", () => {
  const folder = mkdtempSync(join(tmpdir(), "nearmiss-prompts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  expect(() => readPromptFolder(folder)).toThrow("holds no .md prompt");
  writeFileSync(join(folder, "solution.md"), "Solve: {{ problem }}\n");
  expect(renderPrompt("solution", { problem: "add" }, readPromptFolder(folder))).toBe("Solve: add");
});

it("takes a copy of the shipped folder", () => {
  expect(readPromptFolder(PROMPT_FOLDER)).toHaveProperty("validator");
});

it.each([
  [{ solutoin: "x" }, /solutoin\.md is not one of .*solution/],
  [{ solution: "{{statement}}" }, /solution\.md has no slot \{\{statement\}\}; its slots are language, problem/],
  [{ solution: " " }, /is empty/],
])("refuses %j", (overrides, message) => {
  expect(() => checkPrompts(overrides)).toThrow(message);
});
