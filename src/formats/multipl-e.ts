import { z } from "zod";
import { isPython, languageNamed, PROFILES } from "../domain/languages/index.js";
import { topLevelName } from "../grade/definitions.js";
import { columnReader, hasColumns, idColumn } from "./columns.js";
import { invalid } from "./containers/row.js";
import type { Format } from "./format.js";

const columns = z.object({ name: idColumn.optional(), language: z.string(), prompt: z.string(), tests: z.string() });

export const multiplE: Format = {
  name: "multipl-e",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "prompt", "tests", "language") && ("stop_tokens" in row || "doctests" in row),
    ({ name, language: given, prompt, tests }) => {
      const language = languageNamed(given);
      if (!language || !PROFILES[language].functions) {
        throw invalid(`language: only JavaScript and Python tasks can be run, not ${given.slice(0, 40)}`);
      }
      // The prompt ends by opening the function.
      const entry = prompt.split("\n").flatMap((line) => topLevelName(line, language) ?? []);
      if (entry.length === 0) throw invalid("prompt: it opens no function");
      return {
        id: name,
        statement: prompt,
        entry_point: entry.at(-1),
        prompt,
        language: isPython(language) ? undefined : language,
        tests: [{ script: tests }],
      };
    },
  ),
};
