import { z } from "zod";
import { VERSION } from "../../domain/version.js";
import type { Activity } from "../../service/grading/activity.js";
import type { Grader } from "../../service/grading/grader.js";
import { type Status, statusSchema } from "../../service/grading/status.js";
import type { Api } from "../api.js";
import type { Metrics } from "../metrics.js";

interface StatusParts {
  grader: Grader;
  activity: Activity;
  metrics: Metrics;
  /** Brings the last two up to date with the grading threads. */
  collect(): Promise<void>;
}

export function registerStatusRoutes(api: Api, { grader, activity, metrics, collect }: StatusParts): void {
  const { sandbox, store } = api.service;
  let ready = false;

  api.route(
    {
      method: "get",
      path: "/healthz",
      summary: "Answers 200 once the service can grade",
      access: "public",
      reply: z.object({ status: z.literal("ok") }),
    },
    async () => {
      // Asked only until it has once held, since the question waits in line behind every solution.
      if (!ready) await sandbox.ready();
      ready = true;
      return { status: "ok" };
    },
  );

  api.route(
    {
      method: "get",
      path: "/status",
      summary: "This server's live grading figures",
      access: "grade",
      reply: statusSchema,
    },
    async ({ caller }): Promise<Status> => {
      await collect();
      return {
        version: VERSION,
        database: store.kind,
        keep_rollouts: caller.keepRollouts,
        ...activity.describe(),
        queue: grader.admission.open,
        sandbox: sandbox.stats(),
      };
    },
  );

  api.route(
    { method: "get", path: "/metrics", summary: "Prometheus metrics", access: "grade", reply: "text/plain" },
    () => collect().then(() => metrics.reply()),
  );
}
