import type { HttpBindings } from "@hono/node-server";
import { z } from "zod";
import type { Terms } from "../service/grading/grader.js";

/** Who is asking, and on what terms. The listener that took the request decides; the routes only read it. */
export const callerSchema = z.object({
  role: z.enum(["anonymous", "grade", "tests", "admin"]),
  requestId: z.string(),
  /** How many graded rollouts to keep for each problem. */
  keepRollouts: z.int().min(0),
});
export type Caller = z.infer<typeof callerSchema>;

export interface Bindings extends HttpBindings {
  caller: Caller;
  /** The request's body, where it has already been read. */
  body?: Buffer;
}

/** Answers a request whose caller is known: the app itself, or a relay to the process that runs it. */
export type Backend = (request: Request, bindings: Bindings) => Response | Promise<Response>;

export function termsOf({ caller, signal }: { caller: Caller; signal: AbortSignal }): Terms {
  return { signal, readsTests: caller.role === "admin", keepRollouts: caller.keepRollouts };
}
