import { z } from "zod";
import { programSchema } from "../../domain/program.js";
import { specSchema } from "../../domain/spec.js";
import { testSchema } from "../../domain/test.js";
import { attachTriedPrograms } from "../../service/attach-programs.js";
import { withRescore } from "../../service/audit/rescore.js";
import { diffVersions } from "../../service/diff-versions.js";
import { liveReport } from "../../service/live-report.js";
import { showBounds, showSpec, specViewSchema } from "../../service/problem-spec.js";
import { showProblem, showReport, showTest } from "../../service/show-problem.js";
import { boundsSchema } from "../../service/suite-bounds.js";
import { disableTest, enableTest } from "../../store/curation.js";
import type { Api } from "../api.js";
import { datasetParams, suiteChoice } from "./parameters.js";
import { liveReportSchema, problemViewSchema, versionDiffSchema } from "./reply-schemas.js";
import { reportViewSchema } from "./report-schemas.js";

const PROBLEM = "/datasets/{dataset}/problems/{id}";
const params = datasetParams.extend({ id: z.string() });
const testParams = params.extend({ test: z.string() });
const suiteQuery = z.object({ suite: suiteChoice.optional() });
const versionReply = z.object({ version: z.int() });
const attached = programSchema.nullable().optional();

export function registerProblemRoutes(api: Api): void {
  const { service } = api;
  const { store } = service;
  const read = { method: "get", params, query: suiteQuery } as const;

  api.route(
    { ...read, path: PROBLEM, summary: "Show a problem, with one of its suites", reply: problemViewSchema },
    ({ params, query }) => showProblem(service, params, query.suite),
  );
  api.route(
    {
      ...read,
      path: `${PROBLEM}/report`,
      summary: "Show evolve's report: kill matrix, input model and disputes",
      reply: reportViewSchema,
    },
    async ({ params, query }) => (await showReport(service, params, query.suite)) ?? { report: null },
  );
  api.route(
    {
      ...read,
      path: `${PROBLEM}/diff`,
      summary: "Compare two versions of a suite",
      query: z.object({ from: suiteChoice.optional(), to: suiteChoice.default("latest") }),
      reply: versionDiffSchema,
    },
    ({ params, query }) => diffVersions(service, params, query.from, query.to),
  );
  api.route(
    {
      method: "get",
      path: `${PROBLEM}/live`,
      summary: "Show a problem's live pass counts, suspect tests and kept rollouts",
      params,
      reply: liveReportSchema,
    },
    ({ params }) => liveReport(service, params),
  );
  api.route(
    {
      ...read,
      path: `${PROBLEM}/tests/{test}`,
      summary: "Show one test, whole",
      params: testParams,
      reply: testSchema,
    },
    ({ params, query }) => showTest(service, params, params.test, query.suite),
  );
  api.route(
    {
      method: "post",
      path: `${PROBLEM}/tests/{test}/disable`,
      summary: "Make a version without a test, and keep the test out of later ones",
      params: testParams,
      body: z.strictObject({ reason: z.string().max(1000).optional() }),
      reply: versionReply,
    },
    async ({ params, body }) => ({
      version: await withRescore(service, params, () => disableTest(store, params, params.test, body.reason)),
    }),
  );
  api.route(
    {
      method: "post",
      path: `${PROBLEM}/tests/{test}/enable`,
      summary: "Make a version with a disabled test back in it",
      params: testParams,
      reply: versionReply,
    },
    async ({ params }) => ({
      version: await withRescore(service, params, () => enableTest(store, params, params.test)),
    }),
  );
  api.route(
    {
      method: "get",
      path: `${PROBLEM}/spec`,
      summary: "Show a problem's input spec, and a few inputs that it gives",
      params,
      reply: specViewSchema,
    },
    ({ params }) => showSpec(service, params),
  );
  api.route(
    {
      method: "get",
      path: `${PROBLEM}/bounds`,
      summary: "Show how near the given tests and the latest suite come to each bound of the input spec",
      params,
      reply: z.object({ bounds: boundsSchema }),
    },
    async ({ params }) => ({ bounds: await showBounds(service, params) }),
  );
  api.route(
    {
      method: "post",
      path: `${PROBLEM}/spec/try`,
      summary: "Check a spec against the given tests and show a few inputs that it gives, without storing it",
      params,
      body: z.strictObject({ spec: specSchema }),
      reply: specViewSchema,
    },
    ({ params, body }) => showSpec(service, params, body.spec),
  );
  api.route(
    {
      method: "post",
      path: `${PROBLEM}/programs`,
      summary: "Attach a spec, validator, generator or checker; null takes one off",
      params,
      body: z.strictObject({
        spec: specSchema.nullable().optional(),
        validator: attached,
        generator: attached,
        checker: attached,
      }),
      reply: versionReply,
    },
    async ({ params, body }) => ({
      version: await withRescore(service, params, () => attachTriedPrograms(service, params, body)),
    }),
  );
}
