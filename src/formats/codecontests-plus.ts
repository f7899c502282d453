import { z } from "zod";
import type { Solution } from "../domain/program.js";
import type { Value } from "../domain/value.js";
import { columnReader, hasColumns, idColumn, numberColumn, solutionIn } from "./columns.js";
import type { Draft, Format, ReadContext } from "./format.js";
import { limitsWithin } from "./source-limits.js";
import { lacksTestlib } from "./testlib.js";

const MAX_COMMANDS = 1000;

const submissions = z.array(z.object({ code: z.string(), language: z.string() })).default([]);

const columns = z.object({
  id: idColumn.optional(),
  description: z.string(),
  test_cases: z.array(z.object({ input: z.string(), output: z.string() })),
  correct_submissions: submissions,
  incorrect_submissions: submissions,
  validator: z.string().optional(),
  checker: z.string().optional(),
  generator: z.string().optional(),
  time_limit: numberColumn.optional(),
  memory_limit: numberColumn.optional(),
});

/** A generator's options, from lines such as `./gen -n 10`. */
function commandsIn(given: Value | undefined): string[] {
  const lines = [given].flat().flatMap((text) => (typeof text === "string" ? text.split("\n") : []));
  const options = lines.flatMap((line) => /^\s*(?:\.\/)?gen\w*(?: +([^#>]{0,999}))?/.exec(line)?.[1]?.trim() ?? []);
  return [...new Set(options)].slice(0, MAX_COMMANDS);
}

/** The draft with a row's C++ programs. One that lacks `testlib.h` cannot run, and goes to `extra`. */
export function withTestlibPrograms(
  given: Draft,
  codes: { checker?: string; validator?: string; generator?: string },
  commandLines: Value | undefined,
  context: ReadContext,
): Draft {
  const draft = { ...given };
  const commands = commandsIn(commandLines);
  for (const role of ["checker", "validator", "generator"] as const) {
    const options = role === "generator" && commands.length > 0 && { commands };
    const program = { language: "cpp", code: codes[role] ?? "", ...options } as const;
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
    (row, context, { generator_cmd }) => {
      const labelled = (given: z.infer<typeof submissions>, label: Solution["label"]): Solution[] =>
        given.flatMap(({ language, code }) => solutionIn(language, code, label, context));
      const draft: Draft = {
        id: row.id,
        statement: row.description,
        tests: row.test_cases,
        solutions: [...labelled(row.correct_submissions, "correct"), ...labelled(row.incorrect_submissions, "wrong")],
        ...limitsWithin(row.time_limit, row.memory_limit, context),
      };
      return withTestlibPrograms(draft, row, generator_cmd, context);
    },
  ),
};
