import { statSync } from "node:fs";
import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
import { stringifyJson } from "../../domain/json.js";
import type { Source } from "../../formats/containers/row.js";
import { type SolutionRow, streamSolutions } from "../../formats/read-solutions.js";
import { auditDataset } from "../../service/audit/audit-dataset.js";
import { createScratchFolder } from "../../service/scratch-folder.js";
import type { Api } from "../api.js";
import { receiveFiles } from "../receive-files.js";
import { errorBody, errorBodySchema, streamReply } from "../replies.js";
import { datasetParams } from "./parameters.js";
import { auditEventSchema } from "./report-schemas.js";

export const JSON_LINES = "application/jsonl";
const WHOLE_BODY = { part: "solutions", name: "upload" } as const;

async function* solutionsOf(sources: Source[]): AsyncGenerator<SolutionRow> {
  for (const { name, path } of sources) {
    try {
      yield* streamSolutions(path);
    } catch (error) {
      throw error instanceof NearmissError ? new NearmissError(error.code, error.message.replace(path, name)) : error;
    }
  }
}

async function* linesOf(events: AsyncIterable<unknown>): AsyncGenerator<string> {
  try {
    for await (const event of events) yield `${stringifyJson(event)}\n`;
  } catch (error) {
    yield `${stringifyJson(errorBody(error))}\n`;
  }
}

/** A line for each item. An error on the way is the last line. */
export function linesReply(items: AsyncIterable<unknown>): Response {
  return streamReply(linesOf(items), { "content-type": JSON_LINES });
}

export function registerAuditRoute(api: Api): void {
  api.route(
    {
      method: "post",
      path: "/datasets/{dataset}/audit",
      summary: "Audit a dataset, on an uploaded solutions file or its own. A line for each problem, then the totals",
      params: datasetParams,
      query: z.object({ problem: z.string().optional() }),
      upload: "application/octet-stream",
      reply: JSON_LINES,
      replyLine: z.union([auditEventSchema, errorBodySchema]),
    },
    async ({ params: { dataset }, query, upload, headers, signal }) => {
      const scratch = await createScratchFolder(api.service.config.home);
      try {
        const files = await receiveFiles({ body: upload, headers }, scratch.path, ["solutions"], WHOLE_BODY);
        const sources = (files.solutions ?? []).filter(({ path }) => statSync(path).size > 0);
        const solutions = sources.length > 0 ? solutionsOf(sources) : undefined;
        const problems = query.problem === undefined ? undefined : [query.problem];
        const events = await auditDataset(api.service, { dataset, solutions, problems, signal });
        return linesReply(events);
      } finally {
        await scratch.remove();
      }
    },
  );
}
