import { z } from "zod";
import { LANGUAGES, PROFILES } from "../../domain/languages/index.js";
import { DEFAULT_OUTPUT_BYTES, LIMITS } from "../../domain/limits.js";
import type { Language } from "../../domain/program.js";
import type { Outcome, Sandbox } from "../../sandbox/run.js";

// SandboxFusion's protocol, with its names.

const BY_NAME = new Map(LANGUAGES.map((language) => [PROFILES[language].runCodeName, language]));
const DEFAULT_MEMORY_MB = 1024;
const MAX_FILES = 100;

const scratchPath = z
  .string()
  .max(1000)
  .refine(
    (path) => /^[^/\0][^\0]*$/.test(path) && !path.split("/").includes(".."),
    "a file's path is relative and stays inside the run's own folder",
  );

export const runCodeRequestSchema = z.object({
  code: z.string().max(LIMITS.codeBytes),
  language: z.enum([...BY_NAME.keys()]),
  compile_timeout: z.number().optional().describe("Ignored: the compiler has a limit of its own"),
  run_timeout: z
    .number()
    .positive()
    .default(10)
    .describe(`Seconds of CPU time, at most ${LIMITS.timeMs / 1000}`),
  memory_limit_MB: z.number().nullish().describe(`-1 or null means ${DEFAULT_MEMORY_MB}; at most ${LIMITS.memoryMb}`),
  stdin: z.string().nullish(),
  files: z
    .record(scratchPath, z.base64().nullable())
    .refine((files) => Object.keys(files).length <= MAX_FILES, `at most ${MAX_FILES} files`)
    .nullish(),
  fetch_files: z.array(scratchPath).max(MAX_FILES).nullish(),
});
export type RunCodeRequest = z.infer<typeof runCodeRequestSchema>;

const commandResultSchema = z.object({
  status: z.enum(["Finished", "Error", "TimeLimitExceeded"]),
  execution_time: z.number(),
  return_code: z.int().nullable(),
  stdout: z.string(),
  stderr: z.string(),
});
type CommandResult = z.infer<typeof commandResultSchema>;

export const runCodeReplySchema = z.object({
  status: z.enum(["Success", "Failed", "SandboxError"]),
  message: z.string(),
  compile_result: commandResultSchema.nullable(),
  run_result: commandResultSchema.nullable(),
  executor_pod_name: z.null(),
  files: z.record(z.string(), z.string()),
});
export type RunCodeReply = z.infer<typeof runCodeReplySchema>;

export const EMPTY_RUN = { message: "", compile_result: null, run_result: null, executor_pod_name: null, files: {} };

function commandResultOf({ status, cpuMs, exitCode, stdout = "", stderr, error }: Outcome): CommandResult {
  const timedOut = status === "time_limit";
  return {
    status: timedOut ? "TimeLimitExceeded" : "Finished",
    execution_time: cpuMs / 1000,
    return_code: timedOut ? null : status === "ok" ? 0 : exitCode || 1,
    stdout,
    stderr: stderr || (status === "ok" || timedOut ? "" : (error ?? status)),
  };
}

export async function runCode(sandbox: Sandbox, request: RunCodeRequest, signal: AbortSignal): Promise<RunCodeReply> {
  const language = BY_NAME.get(request.language) as Language;
  const cpuMs = Math.min(1000 * request.run_timeout, LIMITS.timeMs);
  const askedMb = request.memory_limit_MB ?? -1;
  const memoryMb = Math.min(askedMb > 0 ? askedMb : DEFAULT_MEMORY_MB, LIMITS.memoryMb);
  const files = Object.entries(request.files ?? {}).filter((file): file is [string, string] => file[1] !== null);
  const [outcome] = (await sandbox.run(
    {
      program: { language, code: request.code },
      cases: [{ input: request.stdin ?? "", files: Object.fromEntries(files), fetch: request.fetch_files ?? [] }],
      // The caller's own clock is running, so a sleeper gets little more than it asked for.
      limits: { cpuMs, memoryMb, outputBytes: DEFAULT_OUTPUT_BYTES, wallMs: 1.5 * cpuMs + 500 },
      exact: true,
      stderr: true,
    },
    { signal },
  )) as [Outcome];
  const result = commandResultOf(outcome);
  const status = outcome.status === "ok" ? "Success" : "Failed";
  const reply = { ...EMPTY_RUN, status, files: outcome.files ?? {} } as const;
  if (!PROFILES[language].compiled) return { ...reply, run_result: result };
  if (outcome.status === "compile_error") return { ...reply, compile_result: result };
  return { ...reply, compile_result: commandResultOf({ status: "ok", cpuMs: 0 }), run_result: result };
}
