import { NearmissError } from "../../domain/errors.js";
import { DEFAULT_MEMORY_MB, DEFAULT_OUTPUT_BYTES, DEFAULT_TIME_MS } from "../../domain/limits.js";
import type { Jail, LanguageRunner } from "../jail.js";
import { once } from "../once.js";
import { stdioOnly, Tally } from "../outcomes.js";
import type { Case, Outcome, RunRequest } from "../run.js";
import { ISOLATED_VM } from "./node.js";
import { runIsolated } from "./run-isolated.js";
import { runStdio } from "./run-stdio.js";

const MAX_BATCH_BYTES = 4 * 1024 * 1024;
const EMPTY_PROGRAM: RunRequest = {
  program: { language: "javascript", code: "" },
  cases: [],
  limits: { cpuMs: DEFAULT_TIME_MS, memoryMb: DEFAULT_MEMORY_MB, outputBytes: DEFAULT_OUTPUT_BYTES },
};

/** The first of these cases, and those after it that may share its process. */
function takeBatch(cases: Case[]): Case[] {
  let bytes = 0;
  const end = cases.findIndex((testCase, at) => {
    bytes += JSON.stringify(testCase).length;
    return at > 0 && bytes > MAX_BATCH_BYTES;
  });
  return end < 0 ? cases : cases.slice(0, end);
}

async function runCases(request: RunRequest, jail: Jail): Promise<Outcome[]> {
  if (!request.entryPoint && request.cases.some((testCase) => "args" in testCase)) {
    throw new NearmissError("invalid_input", "call tests need an entry_point");
  }
  const { cases } = request;
  const isolated = request.exact ? { ...request, probe: { ...request.probe, reuse: false } } : request;
  const tally = new Tally(request);
  for (let done = 0; done < cases.length && !tally.stopped; ) {
    const frames = await runIsolated(isolated, takeBatch(cases.slice(done)), jail);
    for (const { outcome, size } of frames) {
      if (outcome.status === "compile_error") return cases.map(() => ({ ...outcome }));
      tally.record(done++, outcome, size);
    }
  }
  return tally.outcomes();
}

/** Throws if Node cannot start in the jail, which would otherwise look like a solution that crashes. */
async function checkNode(jail: Jail): Promise<void> {
  await runStdio({ ...EMPTY_PROGRAM, cases: [{ input: "" }] }, jail);
}

async function describeIsolates(jail: Jail): Promise<string> {
  try {
    await runIsolated(EMPTY_PROGRAM, [], jail);
    return `calls run in ${ISOLATED_VM}`;
  } catch (error) {
    if (!(error instanceof NearmissError)) throw error;
    return `call tests do not work: ${error.message}`;
  }
}

/** Calls run in isolated-vm, with a new context for each case. Stdio programs and scripts get a real Node. */
export function createJavascriptRunner(): LanguageRunner {
  const checkNodeOnce = once(checkNode);
  return {
    async run(request, jail) {
      if (request.cases.some((testCase) => "input" in testCase)) return runStdio(stdioOnly(request, "A program"), jail);
      await checkNodeOnce(jail);
      return runCases(request, jail);
    },
    async toolchain(jail) {
      await checkNode(jail);
      return { version: `Node ${process.versions.node} at ${process.execPath}`, notes: [await describeIsolates(jail)] };
    },
  };
}
