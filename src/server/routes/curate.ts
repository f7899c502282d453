import { z } from "zod";
import { flagSchema } from "../../domain/evolve-report.js";
import { compareProblems, duplicatesSchema, similaritySchema } from "../../service/duplicates/find-duplicates.js";
import { repeatable } from "../../service/repeatable.js";
import { createScratchFolder } from "../../service/scratch-folder.js";
import { flaggedProblems, flaggedRowSchema } from "../../service/settle/flagged-problems.js";
import { settleProblems, settleReportSchema } from "../../service/settle/settle-problems.js";
import type { Api } from "../api.js";
import { receiveFiles } from "../receive-files.js";
import { errorBodySchema } from "../replies.js";
import { JSON_LINES, linesReply } from "./audit.js";
import { datasetParams as params } from "./parameters.js";

const WHOLE_BODY = { part: "settlements", name: "upload" } as const;

export function registerCurationRoutes(api: Api): void {
  const { service } = api;

  api.route(
    {
      method: "get",
      path: "/datasets/{dataset}/duplicates",
      summary: "Find near-duplicates within a dataset, or with `against` the problems that other datasets also have",
      params,
      query: z.object({ against: repeatable, similarity: similaritySchema.optional() }),
      reply: duplicatesSchema,
    },
    async ({ params: { dataset }, query: { against = [], similarity }, signal }) => {
      const comparison = { within: against.length === 0, against, similarity, signal };
      const { ids: _ids, ...found } = await compareProblems(service, dataset, comparison);
      return found;
    },
  );
  api.route(
    {
      method: "get",
      path: "/datasets/{dataset}/flagged",
      summary: "List the flagged problems with what each needs, a line for each",
      params,
      query: z.object({ flag: flagSchema.shape.kind.optional(), notes: z.stringbool().optional() }),
      reply: JSON_LINES,
      replyLine: z.union([flaggedRowSchema, errorBodySchema]),
    },
    async ({ params: { dataset }, query }) => linesReply(await flaggedProblems(service, dataset, query)),
  );
  api.route(
    {
      method: "post",
      path: "/datasets/{dataset}/settle",
      summary: "Apply a file of specs, validators, generators, checkers, labels, solutions and disabled tests",
      params,
      upload: "application/octet-stream",
      reply: settleReportSchema,
    },
    async ({ params: { dataset }, upload, headers, signal }) => {
      const scratch = await createScratchFolder(service.config.home);
      try {
        const files = await receiveFiles({ body: upload, headers }, scratch.path, [WHOLE_BODY.part], WHOLE_BODY);
        return await settleProblems(service, dataset, files.settlements ?? [], signal);
      } finally {
        await scratch.remove();
      }
    },
  );
}
