import { z } from "zod";
import { suspectTests } from "../../service/live-report.js";
import { deleteDataset, describeDataset, listDatasets } from "../../store/datasets.js";
import { listProblems, PROBLEM_SORTS } from "../../store/problem-list.js";
import type { Api } from "../api.js";
import { registerAuditRoutes } from "./audit.js";
import { registerCurationRoutes } from "./curate.js";
import { registerJobRoutes } from "./jobs.js";
import { datasetParams, pageQuery } from "./parameters.js";
import { registerProblemRoutes } from "./problems.js";
import { datasetSchema, datasetSummarySchema, problemSummarySchema, suspectTestSchema } from "./reply-schemas.js";
import { outcomeSoFarSchema } from "./report-schemas.js";

const share = z.coerce.number().min(0).max(1).optional();

const problemsQuery = pageQuery.extend({
  search: z.string().max(1000).optional(),
  outcome: outcomeSoFarSchema.optional(),
  flagged: z.stringbool().optional(),
  flag: z.string().optional(),
  to_review: z.stringbool().optional().describe("It rejects a right solution, or has a flag that a person can settle"),
  solved: z.enum(["always", "never"]).optional(),
  min_pass_rate: share,
  max_pass_rate: share,
  sort: z.enum(PROBLEM_SORTS).optional(),
  order: z.enum(["asc", "desc"]).optional(),
});

export function registerDatasetRoutes(api: Api): void {
  const { service } = api;
  const { store } = service;
  const dataset = { path: "/datasets/{dataset}", params: datasetParams };

  api.route(
    {
      method: "get",
      path: "/datasets",
      summary: "List datasets",
      reply: z.object({ datasets: z.array(datasetSummarySchema) }),
    },
    async () => ({ datasets: await listDatasets(store) }),
  );
  api.route({ ...dataset, method: "get", summary: "Show a dataset", reply: datasetSchema }, ({ params }) =>
    describeDataset(store, params.dataset),
  );
  api.route(
    {
      ...dataset,
      method: "delete",
      summary: "Delete a dataset, with its versions, rollouts and jobs",
      reply: z.object({ problems: z.int() }),
    },
    ({ params }) => deleteDataset(store, params.dataset),
  );
  api.route(
    {
      method: "get",
      path: "/datasets/{dataset}/problems",
      summary: "Search, sort and page a dataset's problems",
      params: datasetParams,
      query: problemsQuery,
      reply: z.object({ total: z.int(), problems: z.array(problemSummarySchema) }),
    },
    ({ params, query }) => listProblems(store, params.dataset, query),
  );
  api.route(
    {
      method: "get",
      path: "/datasets/{dataset}/suspect-tests",
      summary: "List tests that nearly every otherwise perfect rollout fails",
      params: datasetParams,
      reply: z.object({ suspect_tests: z.array(suspectTestSchema) }),
    },
    async ({ params }) => ({ suspect_tests: await suspectTests(service, params.dataset) }),
  );
  registerAuditRoutes(api);
  registerCurationRoutes(api);
  registerProblemRoutes(api);
  registerJobRoutes(api);
}
