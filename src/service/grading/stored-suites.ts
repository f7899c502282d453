import type { InlineProblem, Suite } from "../../domain/problem.js";
import type { ProblemRef } from "../../domain/problem-ref.js";
import { readProblem } from "../../store/problems.js";
import type { Change, Store } from "../../store/store.js";
import { readSuite, resolveSuite, type SuiteChoice } from "../../store/suites.js";

/** What a reference stands for now. */
export interface Head {
  version: number;
  hash: string;
}

/** All that grading reads from the database. Other threads ask the main one for these. */
export interface StoredReads {
  head(wanted: { ref: ProblemRef; choice: SuiteChoice }): Promise<Head>;
  suite(hash: string): Promise<Suite>;
  problem(ref: Required<ProblemRef>): Promise<InlineProblem>;
}

export interface StoredSuites extends StoredReads {
  onChange(listener: (change: Change) => void): void;
  /** Delivers the changes that have been announced and not yet heard. */
  catchUp?(): void;
}

export function storedSuitesOf(store: Store): StoredSuites {
  return {
    head: ({ ref, choice }) => resolveSuite(store, ref, choice),
    suite: (hash) => readSuite(store, hash),
    problem: async ({ version, ...ref }) => (await readProblem(store, ref, version)).problem,
    onChange: (listener) => store.onChange(listener),
  };
}
