import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { htmlDocument } from "../../src/dashboard/html.js";
import { h } from "../../src/dashboard/views/markup.js";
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
