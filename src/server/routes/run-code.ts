import { z } from "zod";
import type { Grader } from "../../service/grading/grader.js";
import { runCodeReplySchema, runCodeRequestSchema } from "../../service/grading/run-code.js";
import type { Routes } from "../api.js";

export function registerRunCodeRoutes(api: Routes, grader: Grader): void {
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
    ({ body, signal }) => grader.runCode(body, signal),
  );

  api.route(
    { method: "get", path: "/v1/ping", summary: "SandboxFusion's ping", access: "grade", reply: z.literal("pong") },
    () => "pong",
  );
}
