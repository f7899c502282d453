import { afterAll } from "vitest";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

export const LIMITS = { cpuMs: 2000, memoryMb: 256, outputBytes: 1 << 20 };

export function pythonRequest(code, cases, more = {}) {
  return {
    program: { language: "python", code },
    entryPoint: "f",
    cases,
    ...more,
    limits: { ...LIMITS, ...more.limits },
  };
}

/** A sandbox for one test file, and short ways to run Python in it. */
export function pythonRuns(options = {}) {
  const sandbox = createSandbox({ workers: 1, ...options });
  afterAll(() => sandbox.close());
  const run = (code, cases, more) => sandbox.run(pythonRequest(code, cases, more));
  return {
    sandbox,
    run,
    stdio: (code, inputs = [""], more = {}) =>
      run(
        code,
        inputs.map((input) => ({ input })),
        more,
      ),
    calls: (code, firstArguments = [0], more = {}) =>
      run(
        code,
        firstArguments.map((arg) => ({ args: [arg] })),
        more,
      ),
    scripts: (code, texts, more = {}) =>
      run(
        code,
        texts.map((script) => ({ script })),
        more,
      ),
  };
}

export const statuses = (outcomes) => outcomes.map(({ status }) => status);
/** What each case gave, or else why it gave nothing. */
export const results = (outcomes) =>
  outcomes.map(({ status, error, stdout, value }) => (status === "ok" ? (stdout ?? value) : `${status}: ${error}`));
