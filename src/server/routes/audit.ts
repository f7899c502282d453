import { statSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
import { stringifyJson } from "../../domain/json.js";
import type { Source } from "../../formats/containers/row.js";
import { type SolutionRow, streamSolutions } from "../../formats/read-solutions.js";
import { auditDataset } from "../../service/audit/audit-dataset.js";
import { showKeptAudit, showMisjudged } from "../../service/audit/kept-audit.js";
import { createScratchFolder } from "../../service/scratch-folder.js";
import type { Api } from "../api.js";
import { receiveFiles } from "../receive-files.js";
import { errorBody, errorBodySchema, streamReply } from "../replies.js";
import { datasetParams, pageQuery } from "./parameters.js";
import { auditEventSchema, keptAuditSchema, misjudgedSchema } from "./report-schemas.js";

export const JSON_LINES = "application/jsonl";
const WHOLE_BODY = { part: "solutions", name: "upload" } as const;

const AUDIT = `With no body, the dataset's own solutions are scored. An empty file is refused. An audit of every \
problem takes the place of the last one, and lists then show its figures.`;

/** An empty body is no file only where it has no type, or the one that clients give every request. */
function uploaded(sources: Source[], { "content-type": type = "" }: IncomingHttpHeaders): Source[] {
  const empty = sources.find(({ path }) => statSync(path).size === 0);
  if (!empty) return sources;
  if (/^(?:application\/json\s*(?:;.*)?)?$/i.test(type)) return [];
  throw new NearmissError(
    "invalid_input",
    `solutions: ${empty.name} is empty. To score the dataset's own, send no file`,
  );
}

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

export function registerAuditRoutes(api: Api): void {
  api.route(
    {
      method: "get",
      path: "/datasets/{dataset}/audit",
      summary: "Show the last audit: its totals, and a page of its problems, those that need a look first",
      params: datasetParams,
      query: pageQuery,
      reply: keptAuditSchema,
    },
    ({ params, query }) => showKeptAudit(api.service, params.dataset, query),
  );
  api.route(
    {
      method: "get",
      path: "/datasets/{dataset}/problems/{id}/misjudged",
      summary:
        "List the right solutions that the last audit saw rejected and the wrong ones accepted, up to 50 of each",
      params: datasetParams.extend({ id: z.string() }),
      reply: z.object({ solutions: z.array(misjudgedSchema) }),
    },
    async ({ params }) => ({ solutions: await showMisjudged(api.service, params) }),
  );
  api.route(
    {
      method: "post",
      path: "/datasets/{dataset}/audit",
      summary: "Audit a dataset, on an uploaded solutions file or its own. A line for each problem, then the totals",
      description: AUDIT,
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
        const sources = uploaded(files.solutions ?? [], headers);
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
