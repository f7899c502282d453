import { join } from "node:path";
import type { Exit, Jail } from "../jail.js";
import { scratchOf, stdioOutcome } from "../outcomes.js";
import type { Outcome, RunRequest, StdioCase } from "../run.js";
import { NODE_MEMORY_MB, nodeProgram, RUNTIME_FOLDER } from "./node.js";

/** Node's start is not the solution's time. */
const START_MS = 100;
const MAX_STACK_MB = 256;
const MODULE_SYNTAX =
  /^(?:import\s[^(\n]{0,200}["'{]|export\s|for await\b|(?:(?:const|let|var)\b[^\n]{1,80}= ?\(?)?await\s)/m;
const OUT_OF_MEMORY = /out of memory|allocation failed|invalid (?:table|array) size/i;

function fileNameOf(code: string): string {
  return MODULE_SYNTAX.test(code) && !/\brequire\(/.test(code) ? "solution.mjs" : "solution.cjs";
}

function runNode(request: RunRequest, testCase: StdioCase, flags: string[], jail: Jail): Promise<Exit> {
  const { program, limits } = request;
  const name = fileNameOf(program.code);
  const { files, fetch } = scratchOf(testCase);
  return jail.exec({
    ...nodeProgram([...flags, name, ...(testCase.argv ?? [])]),
    stdin: testCase.input,
    files: { ...program.files, ...files, [name]: program.code },
    fetch,
    limits: { ...limits, cpuMs: limits.cpuMs + START_MS, memoryMb: limits.memoryMb + NODE_MEMORY_MB },
    stackMb: MAX_STACK_MB + 8,
  });
}

/** The last error that Node printed, without its stack. */
function thrownError(exit: Exit): string | undefined {
  const lines = exit.stderr.toString().split("\n");
  return lines.findLast((line) => /^\w*Error\b/.test(line))?.slice(0, 2000);
}

/** Runs one stdio case in a Node process of its own. */
export async function runStdio(request: RunRequest, testCase: StdioCase, jail: Jail): Promise<Outcome> {
  const { limits, seed = 0 } = request;
  const flags = [
    `--max-old-space-size=${Math.ceil(limits.memoryMb)}`,
    `--stack-size=${Math.ceil(Math.min(MAX_STACK_MB, limits.memoryMb / 4) * 1024)}`,
    `--random-seed=${(Math.abs(seed) % 2 ** 30) + 1}`,
    `--require=${join(RUNTIME_FOLDER, "stdin-path.cjs")}`,
  ];
  const exit = await runNode(request, testCase, flags, jail);
  const outcome = stdioOutcome(exit, request);
  if (outcome.status !== "runtime_error") return outcome;
  if (OUT_OF_MEMORY.test(exit.stderr.toString())) return { ...outcome, status: "memory_limit" };
  const error = thrownError(exit) ?? outcome.error;
  // `JSON.parse` throws the same error as broken code does.
  const broken = error?.startsWith("SyntaxError") && (await runNode(request, { input: "" }, ["--check"], jail)).code;
  return broken ? { status: "compile_error", cpuMs: 0, error } : { ...outcome, error };
}
