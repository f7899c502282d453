import { z } from "zod";
import type { Problem } from "../domain/problem.js";
import type { Solution } from "../domain/program.js";
import type { StdioTest } from "../domain/test.js";
import { columnReader, hasColumns, idColumn, numberColumn, solutionIn } from "./columns.js";
import type { Row } from "./containers/row.js";
import { invalid } from "./containers/row.js";
import { noteLostRules, stdioOf } from "./expressible.js";
import type { Format, ReadContext } from "./format.js";
import { pairsOf, stdioTests } from "./input-output.js";
import { asPublic } from "./readings/mark-examples.js";
import { limitsWithin } from "./source-limits.js";

/** By the number that the dataset gives each. */
const LANGUAGES = ["an unknown language", "Python 2", "cpp", "python", "java"];
/** The names of the same enumeration, in which plain PYTHON is Python 2. */
const LANGUAGE_KEYS = ["UNKNOWN_LANGUAGE", "PYTHON", "CPP", "PYTHON3", "JAVA"];

const testsColumn = z.object({ input: z.array(z.string()), output: z.array(z.string()) }).optional();
const solutionsColumn = z
  .object({ language: z.array(z.union([z.number(), z.string()])), solution: z.array(z.string()) })
  .optional();

const columns = z.object({
  name: idColumn.optional(),
  description: z.string(),
  public_tests: testsColumn,
  private_tests: testsColumn,
  generated_tests: testsColumn,
  solutions: solutionsColumn,
  incorrect_solutions: solutionsColumn,
  time_limit: z.object({ seconds: numberColumn.nullish(), nanos: numberColumn.nullish() }).optional(),
  memory_limit_bytes: numberColumn.optional(),
});
type Columns = z.infer<typeof columns>;

function testsIn(row: Columns, field: "public_tests" | "private_tests" | "generated_tests"): StdioTest[] {
  return stdioTests(pairsOf(row[field]?.input ?? [], row[field]?.output ?? [], field), field);
}

function solutionsIn(row: Columns, field: "solutions" | "incorrect_solutions", context: ReadContext): Solution[] {
  const { language = [], solution = [] } = row[field] ?? {};
  if (language.length !== solution.length) {
    throw invalid(`${field}: ${language.length} languages but ${solution.length} solutions`);
  }
  return language.flatMap((key, at) => {
    const name = LANGUAGES[typeof key === "number" ? key : LANGUAGE_KEYS.indexOf(key)] ?? String(key);
    return solutionIn(name, solution[at], field === "solutions" ? "correct" : "wrong", context);
  });
}

/** The dataset made these by mutation and never validated them, so they say nothing about what is legal. */
function generatedTests(row: Columns, context: ReadContext): StdioTest[] {
  const tests = testsIn(row, "generated_tests");
  if (!context.skipGenerated) {
    return tests.map((test) => ({
      ...test,
      provenance: { round: 0, proposer: "source-generated", kills: [], legal: [] },
    }));
  }
  context.leaveOut("generated tests", tests.length);
  return [];
}

function testColumns(tests: StdioTest[]): Row {
  return { input: tests.map(({ input }) => input), output: tests.map(({ output }) => output) };
}

function solutionColumns({ solutions }: Problem, label: Solution["label"]): Row {
  const chosen = solutions.filter((solution) => solution.label === label && LANGUAGES.includes(solution.language));
  return {
    language: chosen.map(({ language }) => LANGUAGES.indexOf(language)),
    solution: chosen.map(({ code }) => code),
  };
}

export const codecontests: Format = {
  name: "codecontests",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "description") && ("public_tests" in row || "private_tests" in row),
    (row, context, { input_file, output_file }) => {
      if (input_file || output_file) context.adjust("problems whose named files became stdin and stdout");
      const { seconds, nanos } = row.time_limit ?? {};
      const bytes = row.memory_limit_bytes ?? 0;
      return {
        id: row.name,
        statement: row.description,
        tests: [
          ...asPublic(testsIn(row, "public_tests")),
          ...testsIn(row, "private_tests"),
          ...generatedTests(row, context),
        ],
        solutions: [...solutionsIn(row, "solutions", context), ...solutionsIn(row, "incorrect_solutions", context)],
        // "256 megabytes" is stored as 256,000,000 for some judges and as 268,435,456 for others.
        ...limitsWithin((seconds ?? 0) * 1000 + (nanos ?? 0) / 1e6, bytes / (bytes % 1e6 ? 2 ** 20 : 1e6), context),
      };
    },
  ),
  writer: {
    sample: {
      solutions: { language: [0] },
      incorrect_solutions: { language: [0] },
      time_limit: { seconds: 0, nanos: 0 },
    },
    write(problem, context) {
      const tests = stdioOf(problem);
      noteLostRules(problem, context, "compare");
      const time = problem.time_limit_ms;
      return {
        name: problem.id,
        description: problem.statement ?? "",
        public_tests: testColumns(tests.filter((test) => test.public)),
        // The rest are one list, so that the strongest stay first.
        private_tests: testColumns(tests.filter((test) => !test.public)),
        generated_tests: testColumns([]),
        solutions: solutionColumns(problem, "correct"),
        incorrect_solutions: solutionColumns(problem, "wrong"),
        time_limit: time ? { seconds: Math.floor(time / 1000), nanos: Math.round((time % 1000) * 1e6) } : null,
        memory_limit_bytes: Math.round((problem.memory_limit_mb ?? 0) * 1e6),
      };
    },
  },
};
