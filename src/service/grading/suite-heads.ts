import { LRUCache } from "lru-cache";
import { NearmissError } from "../../domain/errors.js";
import type { ProblemRef } from "../../domain/problem-ref.js";
import type { Change } from "../../store/store.js";
import type { SuiteChoice } from "../../store/suites.js";
import type { Head, StoredSuites } from "./stored-suites.js";

const MAX_PROBLEMS = 200_000;
const RETRY_MS = 5000;

interface Entry {
  head: Promise<Head>;
  /** Set where a change may have been missed: from this time on, ask the database again. */
  doubtedFrom?: number;
}

/** Resolves references without a query. The store announces every change, so nothing here expires. */
export class SuiteHeads {
  readonly #stored: StoredSuites;
  readonly #problems = new LRUCache<string, Map<SuiteChoice, Entry>>({ max: MAX_PROBLEMS });

  constructor(stored: StoredSuites) {
    this.#stored = stored;
    stored.onChange((change) => this.#forget(change));
  }

  resolve(ref: ProblemRef, choice: SuiteChoice): Promise<Head> {
    const key = `${ref.dataset}:${ref.id}`;
    const versions = this.#problems.get(key) ?? new Map<SuiteChoice, Entry>();
    const known = versions.get(choice);
    if (known && (known.doubtedFrom === undefined || Date.now() < known.doubtedFrom)) return known.head;

    const head = this.#stored.head({ ref, choice }).catch((error: unknown) => {
      if (!known || !(error instanceof NearmissError && error.code === "unavailable")) throw error;
      entry.doubtedFrom = Date.now() + RETRY_MS;
      return known.head;
    });
    const entry: Entry = { head };
    this.#problems.set(key, versions.set(choice, entry));
    head.catch(() => {
      if (versions.get(choice) === entry) versions.delete(choice);
      if (versions.size === 0 && this.#problems.peek(key) === versions) this.#problems.delete(key);
    });
    return head;
  }

  #forget({ dataset, id }: Change): void {
    if (dataset === undefined) {
      // Kept, not dropped: if the database goes away again, these problems must still grade.
      for (const versions of this.#problems.values()) for (const entry of versions.values()) entry.doubtedFrom = 0;
    } else if (id !== undefined) {
      this.#problems.delete(`${dataset}:${id}`);
    } else {
      for (const key of [...this.#problems.keys()]) if (key.startsWith(`${dataset}:`)) this.#problems.delete(key);
    }
  }
}
