import type { ScriptHost } from "../scripts/run-scripts.js";
import { forkOf } from "./run-batch.js";

/** Loading a test framework makes every fork slower, so each has a fork server of its own. */
const RUNNERS: [RegExp, string][] = [
  [/pytest|\bdef (?:test\w*\((?!(?:self)?\))|setup|teardown)/, "python.scripts.pytest_runner"],
  [/unittest|TestCase/, "python.scripts.unittest_runner"],
];
/** Reading and rewriting a script is not the solution's time or memory, and nor is a session of pytest. */
const MS_PER_CHARACTER = 0.01;
const MB_PER_CHARACTER = 400 / 2 ** 20;
const RUNNER_MS = 200;
const MAX_REPORT_BYTES = 32 * 2 ** 20;

export const pythonScriptHost: ScriptHost = async (request, { plans, secret, limits }, jail) => {
  const { program, prompt = "" } = request;
  const scripts = plans.map(({ script }) => script).join("\n");
  const runner = RUNNERS.find(([sign]) => sign.test(scripts))?.[1];
  const size = (plans[0]?.script.length ?? 0) + prompt.length;
  const cpuMs = limits.cpuMs + size * MS_PER_CHARACTER + (runner ? RUNNER_MS : 0);
  const memoryMb = limits.memoryMb + Math.floor(size * MB_PER_CHARACTER);
  const fork = forkOf(
    { ...request, limits: { ...limits, cpuMs, memoryMb } },
    {
      modules: ["python.scripts.entry", ...(runner ? [runner] : [])],
      task: { prompt, secret, hasFiles: program.files !== undefined },
      lines: plans.map((plan) => JSON.stringify(plan)),
      imports: [program.code, scripts, prompt].join("\n"),
      keep: { stdout: 0, results: MAX_REPORT_BYTES },
    },
  );
  const exit = await jail.fork(fork, { files: program.files });
  return { exit, output: exit.results };
};
