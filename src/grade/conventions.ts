import { PROFILES } from "../domain/languages/index.js";
import type { Program } from "../domain/program.js";
import type { Outcome, StdioCase } from "../sandbox/run.js";

/** How a checker or validator that is a whole program is asked, and how it answers. */
interface Convention {
  /** A checker's arguments and files. A validator reads the input from its standard input. */
  ask(texts: { input: string; output: string; answer: string }): StdioCase;
  /** Undefined where the program failed, and so gave no answer. */
  ruling(outcome: Outcome): boolean | undefined;
  /** Where a checker gave points in the place of a ruling. */
  points?(outcome: Outcome): number | undefined;
}

/** testlib's exit codes for a wrong answer, a wrong format, extra output, partial credit and an early end. */
const TESTLIB_REJECTIONS = [1, 2, 4, 7, 8];
const KATTIS_RULINGS: Record<number, boolean> = { 42: true, 43: false };

function namedFiles(texts: Record<string, string>): Required<Pick<StdioCase, "argv" | "files">> {
  const files = Object.entries(texts).map(([name, text]) => [name, Buffer.from(text).toString("base64")]);
  return { argv: Object.keys(texts), files: Object.fromEntries(files) };
}

/** The last line is `True` or `False`, or a score out of 1 or of 100, of which only full marks pass. */
function printedRuling({ status, stdout = "" }: Outcome): boolean | undefined {
  const last = stdout.trim().split("\n").at(-1)?.trim() ?? "";
  if (status !== "ok" || !/^(?:True|False|\d+(?:\.\d*)?)$/.test(last)) return undefined;
  return last === "True" || [1, 100].includes(Number(last));
}

/** `quitp` exits with 7. `_pc(n)` exits with n, so its code alone could mean anything, even 0 for accepted. */
function testlibPoints({ exitCode = 0, stderr = "" }: Outcome): number | undefined {
  const partial = /^partially correct \((\d+)\)/m.exec(stderr)?.[1];
  if (partial !== undefined && Number(partial) % 256 === exitCode) return Number(partial);
  const points = exitCode === 7 ? /^points (\d+(?:\.\d+)?)/m.exec(stderr)?.[1] : undefined;
  return points === undefined ? undefined : Number(points);
}

const CONVENTIONS: Record<NonNullable<Program["convention"]>, Convention> = {
  testlib: {
    ask: ({ input, output, answer }) => ({
      input: "",
      ...namedFiles({ "input.txt": input, "output.txt": output, "answer.txt": answer }),
    }),
    ruling: ({ status, exitCode = 0 }) =>
      status === "ok" || (TESTLIB_REJECTIONS.includes(exitCode) ? false : undefined),
    points: testlibPoints,
  },
  kattis: {
    ask({ input, output, answer }) {
      const { argv, files } = namedFiles({ "input.txt": input, "answer.txt": answer });
      // The third argument is the folder for its feedback.
      return { input: output, argv: [...argv, "./"], files };
    },
    ruling: ({ exitCode = 0 }) => KATTIS_RULINGS[exitCode],
  },
  "open-r1": {
    ask: ({ input, output, answer }) => ({
      input: "",
      ...namedFiles({ "input.txt": input, "correct_output.txt": answer, "solution_output.txt": output }),
    }),
    ruling: printedRuling,
  },
  klear: {
    ask: ({ input, output, answer }) => ({ input: "", argv: [input, output, answer] }),
    ruling: printedRuling,
  },
};

/** Undefined for a program that defines a function to call. */
export function conventionOf({ convention, language }: Program): Convention | undefined {
  const name = convention ?? (PROFILES[language].functions ? undefined : "testlib");
  return name && CONVENTIONS[name];
}
