import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { htmlDocument } from "../../src/dashboard/html.js";
import { splitAtQuotes } from "../../src/dashboard/views/find-quote.js";
import { h } from "../../src/dashboard/views/markup.js";
import { readPaste } from "../../src/dashboard/views/read-paste.js";
import { percent, shellWord } from "../../src/dashboard/views/text.js";

it("writes any text so that it adds no markup, and reads back the same", () => {
  const text = fc.string({ unit: fc.constantFrom(..."<>&\"'#;/ a1\n") });
  const read = (html = "") => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));
  fc.assert(
    fc.property(text, (given) => {
      const html = htmlDocument("", null, h("p", { title: given }, given));
      const [, title, content] = /<body><p title="([^"<>]*)">([^<>]*)<\/p><\/body>/.exec(html) ?? [];
      expect([read(title), read(content)]).toEqual([given, given]);
    }),
    { seed: 1 },
  );
});

it("never rounds a share to all or to none", () => {
  expect([0, 1e-6, 0.5, 43 / 44, 0.99999, 1].map(percent)).toEqual(["0%", "0.1%", "50%", "97.7%", "99.9%", "100%"]);
});

it("quotes a dataset's name for the shell", () => {
  const name = `it's "$HOME" & more`;
  expect(execFileSync("sh", ["-c", `printf %s ${shellWord(name)}`], { encoding: "utf8" })).toBe(name);
});

it.each([
  ["Read n. It is odd. Print it.", "It is odd.", "It is odd."],
  [
    "Given $a$.\nAll $a_i$ are \\textbf{pairwise} coprime ($n \\le 5$). Go.",
    "All a_i are pairwise coprime",
    "All $a_i$ are \\textbf{pairwise} coprime",
  ],
  ["The list is given. The <b>list</b> is rotated.", "The list is rotated.", "The <b>list</b> is rotated"],
  ["Print the sum.", "The graph has no cycle.", undefined],
])("a quote is marked in %j", (statement, quote, marked) => {
  expect(splitAtQuotes(statement, [quote])[1]).toBe(marked);
});

it("marking quotes loses none of a statement", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "1", " ", ".") });
  const isWhole = (statement: string, quotes: string[]) => splitAtQuotes(statement, quotes).join("") === statement;
  fc.assert(fc.property(text, fc.array(text), isWhole), { seed: 1 });
});

it("a paste is a reply where it has a fence, in the last language that one names", () => {
  expect(readPaste("So:\n```c++\nint main() {}\n```\nIt prints\n```text\n1\n```")).toEqual({
    isReply: true,
    language: "cpp",
  });
  expect(readPaste('def f():\n    """\n    ```\n    f()\n    ```\n    """')).toEqual({ isReply: false });
});
