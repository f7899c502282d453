import { entryPointOf } from "./entry-point.js";
import type { Draft } from "./format.js";

/** HumanEval's `test` only defines `check`; its harness calls it. */
export function checkScript(test: string, entryPoint: string): string {
  const uncalled = /^def check\(/m.test(test) && !/^check\(/m.test(test);
  return uncalled ? `${test}\ncheck(${entryPoint})\n` : test;
}

/** A test for each assert, each after the same set-up. `definitions` is code that defines the function they test. */
export function assertTests(asserts: string[], definitions?: string, setup = ""): Pick<Draft, "tests" | "entry_point"> {
  const scripts = asserts.filter((script) => script.trim());
  const head = setup.trim() ? `${setup.replace(/\r\n/g, "\n").trim()}\n` : "";
  return {
    entry_point: entryPointOf(
      scripts.map((script) => head + script),
      definitions,
    ),
    tests: scripts.map((script) => ({ script: head + script })),
  };
}
