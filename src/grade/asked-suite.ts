import { NearmissError } from "../domain/errors.js";
import type { SuiteOptions } from "../domain/grading.js";
import type { Suite } from "../domain/problem.js";

/** The suite as a request wants it run: its public tests alone, or under the request's own limit and comparison. */
export function askedSuite(suite: Suite, { only, time_limit_ms, compare }: SuiteOptions): Suite {
  if (!only && !time_limit_ms && !compare) return suite;
  const tests = only ? suite.tests.filter((test) => test.public) : suite.tests;
  if (tests.length === 0) throw new NearmissError("no_public_tests", "only: this problem has no public test");
  return { ...suite, tests, ...(time_limit_ms && { time_limit_ms }), ...(compare && { compare }) };
}
