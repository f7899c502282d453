import { join } from "node:path";
import type { Exit, Jail } from "../jail.js";
import { stdioOutcome } from "../outcomes.js";
import type { Outcome, RunRequest, StdioCase } from "../run.js";
import { runInTurns } from "../run-in-turns.js";
import { NODE_MEMORY_MB, nodeProgram, OUT_OF_MEMORY, RUNTIME_FOLDER } from "./node.js";

const MAX_STACK_MB = 256;
const CHECK_MS = 10_000;
const MODULE_SYNTAX =
  /^(?:import\s[^(\n]{0,200}["'{]|export\s|for await\b|(?:(?:const|let|var)\b[^\n]{1,80}= ?\(?)?await\s)/m;
/** Ways to reach state that the host can neither reset nor see. */
const LASTING_STATE = [
  /\brequire\b(?!\(\s*["'`](?:node:)?(?:fs|readline)["'`]\s*\)|\.main\b)/,
  /\bprocess\b(?!\.(?:std(?:in|out|err)|exit|argv|platform)\b|\s*\(|\s+\w)/,
  /\bprocess\.std(?:out|err)\.(?!write\b)|\bconsole\.(?:group|count|time)/,
  /\b(?:import|await|eval|Function|random|unref|freeze|seal|preventExtensions|[gs]etPrototypeOf|__proto__|openSync)\b/,
];

function fileNameOf(code: string): string {
  return MODULE_SYNTAX.test(code) && !/\brequire\(/.test(code) ? "solution.mjs" : "solution.cjs";
}

/** The last error that Node printed, without its stack. */
function thrownError(exit: Exit): string | undefined {
  const lines = exit.stderr.toString().split("\n");
  return lines.findLast((line) => /^\w*Error\b/.test(line))?.slice(0, 2000);
}

/** Runs a stdio program in a real Node of its own, which takes its cases in turn. */
export function runStdio(request: RunRequest<StdioCase>, jail: Jail): Promise<Outcome[]> {
  const { code } = request.program;
  const { limits, seed = 0 } = request;
  const name = fileNameOf(code);
  const flags = [
    `--max-old-space-size=${Math.ceil(limits.memoryMb)}`,
    `--stack-size=${Math.ceil(Math.min(MAX_STACK_MB, limits.memoryMb / 4) * 1024)}`,
    `--random-seed=${(Math.abs(seed) % 2 ** 30) + 1}`,
  ];
  const program = {
    ...nodeProgram([...flags, join(RUNTIME_FOLDER, "stdio-host.cjs"), name]),
    files: { ...request.program.files, [name]: code },
    limits: { ...limits, memoryMb: limits.memoryMb + NODE_MEMORY_MB },
    stackMb: MAX_STACK_MB + 8,
  };

  async function isBroken(): Promise<boolean> {
    const check = { ...program, ...nodeProgram(["--check", name]), limits: { ...program.limits, cpuMs: CHECK_MS } };
    return Boolean((await jail.exec(check)).code);
  }

  async function outcomeOf(exit: Exit): Promise<Outcome> {
    const outcome = stdioOutcome(exit, request);
    if (outcome.status !== "runtime_error") return outcome;
    if (OUT_OF_MEMORY.test(exit.stderr.toString())) return { ...outcome, status: "memory_limit" };
    const error = thrownError(exit) ?? outcome.error;
    // `JSON.parse` throws the same error as broken code does.
    const broken = error?.startsWith("SyntaxError") && (await isBroken());
    return broken ? { status: "compile_error", cpuMs: 0, error } : { ...outcome, error };
  }

  const shares = name.endsWith(".cjs") && !LASTING_STATE.some((sign) => sign.test(code));
  return runInTurns(request, { program, shares, outcomeOf }, jail);
}
