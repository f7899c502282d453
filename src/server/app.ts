import { routePath } from "hono/route";
import { NearmissError } from "../domain/errors.js";
import { Activity } from "../service/grading/activity.js";
import { Grader } from "../service/grading/grader.js";
import type { Service } from "../service/service.js";
import { createApi, demandAccess } from "./api.js";
import type { Backend } from "./caller.js";
import { Metrics } from "./metrics.js";
import { errorReply } from "./replies.js";
import { BodyReader } from "./request-body.js";
import { registerDashboardRoutes } from "./routes/dashboard.js";
import { registerDatasetRoutes } from "./routes/datasets.js";
import { registerExportRoute } from "./routes/export.js";
import { registerGradeRoutes } from "./routes/grade.js";
import { registerImportRoute } from "./routes/import.js";
import { registerOpenApiRoute } from "./routes/openapi.js";
import { registerRunCodeRoutes } from "./routes/run-code.js";
import { registerStatusRoutes } from "./routes/status.js";
import { registerTestRewardRoute } from "./routes/test-reward.js";
import { registerTrainerRoutes } from "./routes/trainers.js";
import type { Settings } from "./settings.js";

export interface RunningApp {
  backend: Backend;
  /** Writes what is still only in memory. */
  flush(): Promise<void>;
}

/** The whole HTTP API. */
export function createApp(service: Service, settings: Settings): RunningApp {
  const metrics = new Metrics(service);
  const activity = new Activity();
  const grader = new Grader(service, settings, (result, ms) => {
    metrics.graded(result, ms);
    activity.add(result, ms);
  });
  metrics.watch(grader);
  // A report, or an evolve job, must see the rollouts that were graded just before it.
  const flush = (): Promise<void> => grader.recorder.flush();
  const { api, app } = createApi({ service, bodies: new BodyReader(settings.maxBodyMb), beforeAdmin: flush });

  app.use(async (context, next) => {
    const start = performance.now();
    await next();
    metrics.answered(routePath(context, -1), context.res.status, performance.now() - start);
  });
  registerGradeRoutes(api, grader);
  registerTestRewardRoute(api, grader);
  registerTrainerRoutes(api, grader);
  registerRunCodeRoutes(api, grader);
  registerStatusRoutes(api, { grader, activity, metrics });
  registerOpenApiRoute(api, app);
  registerImportRoute(api);
  registerExportRoute(api);
  registerDatasetRoutes(api);
  registerDashboardRoutes(api);

  app.notFound(({ env, req }) => {
    demandAccess(env.caller, "grade");
    throw new NearmissError("not_found", `no route ${req.method} ${req.path.slice(0, 200)}: see /openapi.json`);
  });
  app.onError((error, { env }) => {
    const expected = error instanceof NearmissError && error.code !== "internal";
    if (!expected && !env.outgoing.closed) {
      service.log.error({ request_id: env.caller.requestId, err: error }, "request failed");
    }
    return errorReply(error);
  });
  return { backend: (request, bindings) => app.fetch(request, bindings), flush };
}
