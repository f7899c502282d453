import type { Program } from "../../domain/program.js";
import type { Constants } from "../../spec/build/styles.js";
import type { Statement } from "./statement/sections.js";

const MAX_CONSTANTS = 60;

export function constantsOf({ lines }: Statement, programs: readonly Program[]): Constants {
  const story = [
    ...lines.legend.filter((line) => !/^\d+(\.\d+)? (?:seconds?|megabytes)$/.test(line)),
    ...lines.output,
  ].join("\n");
  // A docstring repeats the statement, examples and all.
  const code = programs.map((program) => program.code.slice(0, 20_000).replace(/("""|''')[\s\S]*?\1/g, ""));
  const text = [story, ...code].join("\n");
  const numbers = [...text.matchAll(/(?<![\w.^])(\d{1,40})(?:(?:\^| ?\*\* ?)(\d{1,2}))?(?!\w)/g)].map(
    ([, base = "0", exponent = "1"]) => BigInt(base) ** BigInt(exponent),
  );
  const words = [...text.matchAll(/"([^"\n]{1,40})"|'([^'\n]{1,40})'/g)].map(
    (match) => (match[1] ?? match[2]) as string,
  );
  return {
    numbers: [...new Set(numbers)].filter((value) => value > 1n).slice(0, MAX_CONSTANTS),
    words: [...new Set([...words, ...(story.match(/\b[A-Z]{2,}\b|\b\d{2,}\b/g) ?? [])])].slice(0, MAX_CONSTANTS),
  };
}
