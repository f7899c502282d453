import { Activity } from "../service/grading/activity.js";
import { Grader } from "../service/grading/grader.js";
import { mainParts } from "../service/grading/main-parts.js";
import { storedSuitesOf } from "../service/grading/stored-suites.js";
import { writeRecords } from "../service/grading/write-records.js";
import type { Service } from "../service/service.js";
import { createApi } from "./api.js";
import type { Backend } from "./caller.js";
import { type Figure, gradedFigure } from "./figures.js";
import { Metrics } from "./metrics.js";
import { BodyReader } from "./request-body.js";
import { registerDashboardRoutes } from "./routes/dashboard.js";
import { registerDatasetRoutes } from "./routes/datasets.js";
import { registerExportRoute } from "./routes/export.js";
import { registerGradingRoutes } from "./routes/grading.js";
import { registerImportRoute } from "./routes/import.js";
import { registerOpenApiRoute } from "./routes/openapi.js";
import { registerStatusRoutes } from "./routes/status.js";
import { registerTestRewardRoute } from "./routes/test-reward.js";
import type { Settings } from "./settings.js";
import { GradingThreads } from "./threads/grading-threads.js";

export interface RunningApp {
  backend: Backend;
  threads: GradingThreads;
  /** Writes what is still only in memory, and stops the grading threads. */
  close(): Promise<void>;
}

/** The whole HTTP API, on the main thread. */
export function createApp(service: Service, settings: Settings): RunningApp {
  const { store, counts, log } = service;
  const metrics = new Metrics(service);
  const activity = new Activity();
  function count(figure: Figure): void {
    metrics.add(figure);
    if (figure.kind === "graded" && figure.recorded) activity.add(figure);
    if (figure.kind === "failed" && figure.recorded) activity.addError();
  }

  const parts = mainParts(service, settings.suiteCacheMb);
  const threads = new GradingThreads(parts, settings, {
    ...storedSuitesOf(store),
    suite: (hash) => parts.suites.storedSuite(hash),
    referenceTime: parts.referenceTime,
    auditedRates: parts.auditedRates,
    writeRecords: (batch) => writeRecords(store, batch),
    addFigures: async (figures) => figures.forEach(count),
  });
  store.onChange((change) => threads.changed(change));
  const grader = new Grader(parts, settings, {
    onResult: (...result) => count(gradedFigure(...result)),
    runnerAt: (thread) => threads.runnerAt(thread),
  });
  // A report, or an evolve job, must see the rollouts that were graded just before it.
  async function flush(): Promise<void> {
    await Promise.all([parts.recorder.flush(), threads.collectRecords()]);
  }
  const bodies = new BodyReader(settings.maxBodyMb, counts);
  const { routes, app } = createApi({ bodies, log, onAnswer: count, beforeAdmin: flush });
  const api = { ...routes, service };

  registerGradingRoutes(api, grader);
  registerTestRewardRoute(api, grader);
  registerStatusRoutes(api, { grader, activity, metrics, collect: () => threads.collectFigures() });
  registerOpenApiRoute(api, app);
  registerImportRoute(api);
  registerExportRoute(api);
  registerDatasetRoutes(api);
  registerDashboardRoutes(api);

  return {
    backend: (request, bindings) => app.fetch(request, bindings),
    threads,
    async close() {
      await flush();
      await threads.close();
    },
  };
}
