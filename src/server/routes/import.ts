import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { ErrorBody } from "../../domain/errors.js";
import { datasetNameSchema } from "../../domain/problem-ref.js";
import { IMPORT_FORMATS } from "../../formats/names.js";
import { importDataset } from "../../service/import-dataset.js";
import { type ImportReport, importReportSchema } from "../../service/import-report.js";
import { repeatable } from "../../service/repeatable.js";
import { createScratchFolder } from "../../service/scratch-folder.js";
import type { Api } from "../api.js";
import { receiveFiles } from "../receive-files.js";
import { errorBody, streamReply } from "../replies.js";

export type ImportEvent = { rows: number } | { report: ImportReport } | ErrorBody;

const PARTS = ["problems", "solutions", "testlib"] as const;
const PROGRESS_MS = 500;

const query = z.object({
  format: z.enum(IMPORT_FORMATS).optional(),
  column: repeatable.describe("FIELD=COLUMN; may be repeated"),
  check: z.coerce.number().int().min(0).max(10_000).default(20).describe("How many references to run afterwards"),
  skip_invalid: z.stringbool().default(false),
  skip_generated: z.stringbool().default(false),
  source: z.string().min(1).max(2000).optional(),
  /** What a body that is not a form holds, and what errors call it. */
  part: z.enum(["problems", "solutions"]).default("problems"),
  name: z.string().min(1).max(500).default("upload"),
  /** Answer with JSON lines: counts of rows, and then the report or an error. */
  progress: z.stringbool().default(false),
});

async function* progressOf(done: Promise<ImportEvent>, rows: () => number): AsyncGenerator<string> {
  for (let last: ImportEvent | undefined; !last; ) {
    last = await Promise.race([done, sleep(PROGRESS_MS, undefined, { ref: false })]);
    yield `${JSON.stringify(last ?? { rows: rows() })}\n`;
  }
}

export function registerImportRoute(api: Api): void {
  api.route(
    {
      method: "post",
      path: "/datasets/{dataset}/import",
      summary: "Import a file, or a form of files in parts named problems, solutions and testlib",
      params: z.object({ dataset: datasetNameSchema }),
      query,
      upload: "application/octet-stream",
      reply: importReportSchema,
    },
    async ({ params, query, upload, headers, signal }) => {
      const scratch = await createScratchFolder(api.service.config.home);
      const files = await receiveFiles({ body: upload, headers }, scratch.path, PARTS, query).catch(
        async (error: unknown) => {
          await scratch.remove();
          throw error;
        },
      );
      let rows = 0;
      const done = importDataset(api.service, {
        dataset: params.dataset,
        ...files,
        testlib: files.testlib?.[0],
        format: query.format,
        columns: query.column,
        check: query.check,
        skipInvalid: query.skip_invalid,
        skipGenerated: query.skip_generated,
        source: query.source,
        signal,
        onProgress(count) {
          rows = count;
        },
      }).finally(scratch.remove);
      if (!query.progress) return done;
      const last = done.then((report) => ({ report }), errorBody);
      return streamReply(
        progressOf(last, () => rows),
        { "content-type": "application/jsonl" },
      );
    },
  );
}
