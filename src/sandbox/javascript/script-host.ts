import { join } from "node:path";
import type { ScriptHost } from "../scripts/run-scripts.js";
import { acornFolder, NODE_MEMORY_MB, nodeProgram, OUT_OF_MEMORY, RUNTIME_FOLDER } from "./node.js";

/** Node's start, and the loading of its test runner, are not the solution's time. */
const START_MS = 300;
const START_MS_PER_BYTE = 1000 / 2 ** 20;
const STACK_MB = 32;

/** Each script gets a real Node of its own. */
export const javascriptScriptHost: ScriptHost = async (request, { plans: [plan], secret, limits }, jail) => {
  const { program, entryPoint, prompt, seed, probe } = request;
  const stdin = JSON.stringify({ secret, plan, code: program.code, entryPoint, prompt, seed, probe });
  const flags = [`--max-old-space-size=${Math.ceil(limits.memoryMb)}`, `--stack-size=${(STACK_MB / 2) * 1024}`];
  const exit = await jail.exec({
    ...nodeProgram([...flags, join(RUNTIME_FOLDER, "scripts", "host.cjs"), acornFolder()], [acornFolder()]),
    stdin,
    files: program.files,
    stackMb: STACK_MB,
    limits: {
      ...limits,
      cpuMs: limits.cpuMs + START_MS + stdin.length * START_MS_PER_BYTE,
      memoryMb: limits.memoryMb + NODE_MEMORY_MB + (64 * stdin.length) / 2 ** 20,
    },
  });
  const noMemory = !exit.limit && exit.code !== 0 && OUT_OF_MEMORY.test(exit.stderr.toString());
  return { exit: noMemory ? { ...exit, limit: "memory_limit" } : exit, output: exit.stdout };
};
