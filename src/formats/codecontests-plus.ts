import { z } from "zod";
import type { Solution } from "../domain/program.js";
import { columnReader, hasColumns, idColumn, numberColumn, solutionIn } from "./columns.js";
import type { Draft, Format, ReadContext } from "./format.js";
import { limitsWithin } from "./source-limits.js";
import { lacksTestlib } from "./testlib.js";

const submissions = z.array(z.object({ code: z.string(), language: z.string() })).default([]);

// `generator` stays in `extra`: it takes options of its own, where ours take a seed.
const columns = z.object({
  id: idColumn.optional(),
  description: z.string(),
  test_cases: z.array(z.object({ input: z.string(), output: z.string() })),
  correct_submissions: submissions,
  incorrect_submissions: submissions,
  validator: z.string().optional(),
  checker: z.string().optional(),
  time_limit: numberColumn.optional(),
  memory_limit: numberColumn.optional(),
});

/** The draft with a row's C++ checker and validator. One that lacks `testlib.h` cannot run, and goes to `extra`. */
export function withTestlibPrograms(
  given: Draft,
  codes: { checker?: string; validator?: string },
  context: ReadContext,
): Draft {
  const draft = { ...given };
  for (const role of ["checker", "validator"] as const) {
    const program = { language: "cpp", code: codes[role] ?? "" } as const;
    if (!program.code.trim()) continue;
    if (context.testlib || !lacksTestlib(program)) draft[role] = program;
    else {
      context.leaveOut(`${role}s that need testlib.h (give it with --testlib)`);
      draft.extra = { ...draft.extra, [role]: program.code };
    }
  }
  return draft;
}

export const codecontestsPlus: Format = {
  name: "codecontests-plus",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "description") && ("test_cases" in row || "correct_submissions" in row),
    (row, context) => {
      const labelled = (given: z.infer<typeof submissions>, label: Solution["label"]): Solution[] =>
        given.flatMap(({ language, code }) => solutionIn(language, code, label, context));
      const draft: Draft = {
        id: row.id,
        statement: row.description,
        tests: row.test_cases,
        solutions: [...labelled(row.correct_submissions, "correct"), ...labelled(row.incorrect_submissions, "wrong")],
        ...limitsWithin(row.time_limit, row.memory_limit, context),
      };
      return withTestlibPrograms(draft, row, context);
    },
  ),
};
