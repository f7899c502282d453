import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { startProgress } from "../../src/cli/progress.js";
import { formatTable } from "../../src/cli/table.js";
import { safeLine, safeText } from "../../src/cli/terminal.js";

test("no text can put a control character on the terminal", () => {
  const text = fc.string({ unit: fc.integer({ min: 0, max: 0xff }).map((code) => String.fromCharCode(code)) });
  fc.assert(
    fc.property(text, (given) => {
      expect(safeLine(given)).not.toMatch(/\p{Cc}/u);
      expect(safeText(given).replace(/[\n\t]/g, "")).not.toMatch(/\p{Cc}/u);
    }),
    { seed: 1 },
  );
});

test("a table aligns numbers to the right and keeps each row on one line", () => {
  const rows = [
    ["a\n\x1b[2J", 5],
    ["b", 1200],
  ];
  expect(formatTable(["id", "n"], rows).split("\n")).toEqual([
    "id               n",
    "a\\n\\u001b[2J     5",
    "b             1200",
  ]);
});

test("progress gives the time left from the pace since it began, and plain lines off a terminal", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const lines: string[] = [];
  const progress = startProgress("evolving", String, { write: (line) => lines.push(line) } as NodeJS.WriteStream);
  progress.update(50, 100);
  vi.advanceTimersByTime(20_000);
  progress.update(60, 100);
  progress.update(100, 100);
  progress.finish();
  vi.useRealTimers();
  expect(lines).toEqual(["evolving 50/100\n", "evolving 60/100, 1m 20s left\n", "evolving 100/100\n"]);
});
