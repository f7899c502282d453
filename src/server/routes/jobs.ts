import { z } from "zod";
import { evolveSettingsSchema } from "../../domain/evolve-settings.js";
import { batchReplySchema } from "../../model/batch.js";
import { startEvolve, storeReplies } from "../../service/start-evolve.js";
import { listJobItems, listJobs, readJob } from "../../store/job-list.js";
import { ITEM_STATES, JOB_STATES } from "../../store/job-records.js";
import type { Api } from "../api.js";
import { pageQuery } from "./parameters.js";
import { jobItemSchema, jobSchema } from "./reply-schemas.js";

const params = z.object({ job: z.coerce.number().pipe(z.int32()) });

const jobRequestSchema = z.strictObject({
  dataset: z.string(),
  settings: evolveSettingsSchema.strict().prefault({}),
  problems: z.array(z.string()).min(1).optional(),
  force: z.boolean().optional(),
});

export function registerJobRoutes(api: Api): void {
  const { service } = api;
  const { store, jobs } = service;
  const action = { method: "post", params, reply: jobSchema } as const;

  api.route(
    {
      method: "post",
      path: "/jobs",
      summary: "Evolve a dataset. The same request again joins or resumes its job",
      body: jobRequestSchema,
      reply: jobSchema,
    },
    ({ body }) => startEvolve(service, body),
  );
  api.route(
    {
      method: "post",
      path: "/model-replies",
      summary: "Store lines of a batch's output file, for jobs with settings.batch",
      body: z.strictObject({ replies: z.array(batchReplySchema).max(1000) }),
      reply: z.object({ stored: z.int(), failed: z.int() }),
    },
    ({ body }) => storeReplies(service, body.replies),
  );
  api.route(
    {
      method: "get",
      path: "/jobs",
      summary: "List jobs, newest first",
      query: z.object({
        dataset: z.string().optional(),
        state: z.enum(JOB_STATES).optional(),
        limit: pageQuery.shape.limit,
      }),
      reply: z.object({ jobs: z.array(jobSchema) }),
    },
    async ({ query }) => ({ jobs: await listJobs(store, query) }),
  );
  api.route({ method: "get", path: "/jobs/{job}", summary: "Show a job", params, reply: jobSchema }, ({ params }) =>
    readJob(store, params.job),
  );
  api.route(
    {
      method: "get",
      path: "/jobs/{job}/problems",
      summary: "List a job's problems, with their results or errors",
      params,
      query: pageQuery.extend({ state: z.enum(ITEM_STATES).optional(), exposed: z.stringbool().optional() }),
      reply: z.object({ total: z.int(), problems: z.array(jobItemSchema) }),
    },
    ({ params, query }) => listJobItems(store, params.job, query),
  );
  api.events(
    {
      path: "/jobs/{job}/events",
      summary: "Watch a job: each event is the whole job, until it ends",
      description: "The last event is named end or error. If the stream is cut before it, connect again.",
      params,
    },
    async ({ params, signal }) => jobs.watch((await readJob(store, params.job)).id, signal),
  );
  api.route({ ...action, path: "/jobs/{job}/cancel", summary: "Cancel a job" }, ({ params }) =>
    jobs.cancel(params.job),
  );
  api.route(
    { ...action, path: "/jobs/{job}/resume", summary: "Resume a job, and retry its failed problems" },
    ({ params }) => jobs.resume(params.job),
  );
}
