import { z } from "zod";
import { activitySchema } from "./activity.js";

export const statusSchema = activitySchema.extend({
  version: z.string(),
  database: z.enum(["embedded", "postgres"]),
  keep_rollouts: z.int().describe("The size of each problem's sample; 0 where none is kept"),
  queue: z.object({ requests: z.int(), items: z.int() }).describe("Admitted and not yet answered"),
  sandbox: z.object({ workers: z.int(), running: z.int(), sleeping: z.int(), waiting: z.int(), restarts: z.int() }),
});
export type Status = z.infer<typeof statusSchema>;
