import type { Program } from "../../../domain/program.js";
import type { Statement } from "../statement/sections.js";

/** The numbers and words that a problem or its solutions single out. Behaviour changes at and around them. */
export interface Constants {
  numbers: bigint[];
  words: string[];
}

const MAX_CONSTANTS = 60;

export function constantsOf({ lines }: Statement, programs: readonly Program[]): Constants {
  const story = [
    ...lines.legend.filter((line) => !/^\d+(\.\d+)? (?:seconds?|megabytes)$/.test(line)),
    ...lines.output,
  ].join("\n");
  const text = [story, ...programs.map((program) => program.code.slice(0, 20_000))].join("\n");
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
