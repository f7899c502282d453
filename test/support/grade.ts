import { pino } from "pino";
import { SharedCounts } from "../../src/sandbox/shared-counts.js";
import { Grader } from "../../src/service/grading/grader.js";
import { SuiteCache } from "../../src/service/grading/suite-cache.js";
import { VerdictDirectory } from "../../src/service/grading/verdict-directory.js";

const SETTINGS = { maxBatch: 1, maxWaitingRequests: 1, maxWaitingItems: 1, verdictCacheMb: 1 };
const directory = new VerdictDirectory();

/** Grades a submission as the server does on a stored suite, with this suite in the database's place. */
export async function gradeSolution(sandbox, suite, { code, completion, language }, options = {}) {
  const counts = SharedCounts.create();
  const stored = { head: async () => ({ version: 0, hash: "hash" }), suite: async () => suite, onChange() {} };
  const parts = { sandbox, suites: new SuiteCache(stored, 1, counts), counts, directory, log: pino() };
  const item = { problem: "dataset:id", code, completion, language, record: false, ...options };
  const terms = { signal: new AbortController().signal, readsTests: true, keepRollouts: 0 };
  const [reply] = await new Grader(parts, SETTINGS).gradeAll([item], terms);
  return reply;
}
