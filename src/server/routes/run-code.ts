import { z } from "zod";
import { messageOf } from "../../domain/errors.js";
import type { Grader } from "../../service/grading/grader.js";
import {
  EMPTY_RUN,
  type RunCodeReply,
  runCode,
  runCodeReplySchema,
  runCodeRequestSchema,
} from "../../service/grading/run-code.js";
import type { Api } from "../api.js";

export function registerRunCodeRoutes(api: Api, grader: Grader): void {
  api.route(
    {
      method: "post",
      path: "/run_code",
      summary: "Run a program once, as SandboxFusion does",
      access: "grade",
      body: runCodeRequestSchema,
      reply: runCodeReplySchema,
      // verl's client tries again after a 504, and counts any other refusal as a failed test.
      overloadStatus: 504,
    },
    ({ body, signal, caller }) =>
      grader.admission.admit(1, signal, ({ shared }) =>
        shared(() => runCode(api.service.sandbox, body, signal)).catch((error: unknown): RunCodeReply => {
          signal.throwIfAborted();
          api.service.log.error({ request_id: caller.requestId, err: error }, "run_code failed");
          return { ...EMPTY_RUN, status: "SandboxError", message: messageOf(error) };
        }),
      ),
  );

  api.route(
    { method: "get", path: "/v1/ping", summary: "SandboxFusion's ping", access: "grade", reply: z.literal("pong") },
    () => "pong",
  );
}
