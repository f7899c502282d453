import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { LANGUAGES, languageNamed, languageOfFile, PROFILES } from "../../src/domain/languages/index.js";
import { packagePath } from "../../src/domain/package-path.js";
import { extractCode } from "../../src/grade/extract-code.js";
import { parses } from "../../src/grade/syntax-tree.js";
import { PROGRAMS } from "../sandbox/contract-programs.js";

const NAME = `"(?:${LANGUAGES.join("|")})"`;
// A call test's `match` may also be "python", but it names a kind of equality.
const COMPARISON = new RegExp(
  `(?<!match )[!=]== ${NAME}|${NAME}\\)? [!=]==|case ${NAME}|${NAME}\\]\\)?\\.(?:includes|has)\\(|\\.(?:includes|has)\\(${NAME}\\)`,
);

it("nothing outside the profiles compares a language's name", () => {
  const files = readdirSync(packagePath("src"), { recursive: true }).filter(
    (file) => file.endsWith(".ts") && !file.startsWith("domain/languages/"),
  );
  const lines = files.flatMap((file) =>
    readFileSync(packagePath("src", file), "utf8")
      .split("\n")
      .map((line) => `${file}: ${line.trim()}`),
  );
  expect(lines.filter((line) => COMPARISON.test(line))).toEqual([]);
  for (const line of ['language !== "cpp"', 'case "go":', '["java", "rust"].includes(language)']) {
    expect(line).toMatch(COMPARISON);
  }
});

it.each(LANGUAGES)("%s is known by its names, its files, its fences and its grammar", async (language) => {
  const { title, extension } = PROFILES[language];
  const code = PROGRAMS[language];
  expect([languageNamed(language), languageNamed(title), languageOfFile(`a.${extension}`)]).toEqual(
    Array(3).fill(language),
  );
  const fenced = (tag, text) => `\`\`\`${tag}\n${text}\n\`\`\``;
  const completion = [fenced(language, code), "It prints:", fenced("text", "4")].join("\n");
  expect(extractCode(completion, { language })?.trim()).toBe(code);
  expect(await parses(language, "int main( {")).toBe(false);
});
