import { LRUCache } from "lru-cache";
import { z } from "zod";
import { checkShape } from "../../domain/check-shape.js";
import { messageOf, NearmissError } from "../../domain/errors.js";
import { contentHash } from "../../domain/hash.js";
import { parseJson, VALUE_KEYS } from "../../domain/json.js";
import { type InlineProblem, inlineProblemSchema, type Suite } from "../../domain/problem.js";
import { type ProblemRef, parseProblemRef } from "../../domain/problem-ref.js";
import type { Value } from "../../domain/value.js";
import { problemFromGroundTruth } from "../../formats/ground-truth.js";
import { prepareProblem } from "../../grade/prepare-problem.js";
import type { SharedCounts } from "../../sandbox/shared-counts.js";
import type { ProblemSource } from "./grade-request.js";
import type { Head, StoredSuites } from "./stored-suites.js";
import { SuiteHeads } from "./suite-heads.js";
import { unreadIn } from "./unread-json.js";

const MB = 1024 * 1024;
const SOURCES = ["problem", "ground_truth", "verification_info"] as const;
type SourceField = (typeof SOURCES)[number];
/** A row's own column may hold a reference in place of its tests, which are JSON or base64. */
const REFERENCE = /^[^\s{["][^:]*:/;

/** A suite that is ready to run. */
export interface LoadedSuite {
  /** Equal only for equal suites. */
  hash: string;
  suite: Suite;
  /** Absent for an inline problem. */
  ref?: Required<ProblemRef>;
  /** With its solutions and validator. For a stored problem this reads the database. */
  whole(): Promise<InlineProblem>;
}

/** A large problem comes as `json`, and any other as `given`. */
interface InlineSource {
  field: SourceField;
  given?: unknown;
  json?: string;
}

/** Plain data from which any thread can load a suite. */
export type SuiteAddress = { hash: string } & ({ ref: Required<ProblemRef> } | InlineSource);

export type SuiteLocator = (source: ProblemSource) => Promise<SuiteAddress>;

/** Parsed values take more room than their text, and a runner keeps the text of large inputs too. */
function weigh(suite: Suite): number {
  return 3 * JSON.stringify(suite).length + 200 * suite.tests.length;
}

const inlineFieldSchema = z.object({ problem: inlineProblemSchema });

function inlineAddressOf(field: SourceField, given: unknown): SuiteAddress {
  const unread = unreadIn(given);
  if (unread) return { hash: `${unread.hash}:${field}`, field, json: unread.text };
  return { hash: contentHash([field, given]), field, given };
}

function parseSource(field: SourceField, json: string): Value {
  try {
    return parseJson(json, field === "problem" ? { exactUnder: VALUE_KEYS } : {});
  } catch (error) {
    throw new NearmissError("bad_request", `${field}: ${messageOf(error)}`);
  }
}

function inlineProblemOf({ field, json, ...source }: InlineSource): InlineProblem {
  const given = json === undefined ? source.given : parseSource(field, json);
  if (field !== "problem") return problemFromGroundTruth(given as Value, field);
  return checkShape(inlineFieldSchema, { problem: given }).problem;
}

/** Stored and inline suites, each loaded once, within a bound. What it holds grades without the database. */
export class SuiteCache {
  readonly #stored: StoredSuites;
  readonly #counts: SharedCounts;
  readonly #heads: SuiteHeads;
  readonly #suites: LRUCache<string, Suite>;
  readonly #loading = new Map<string, Promise<Suite>>();

  constructor(stored: StoredSuites, megabytes: number, counts: SharedCounts) {
    const maxSize = megabytes * MB;
    this.#stored = stored;
    this.#counts = counts;
    this.#heads = new SuiteHeads(stored);
    // A suite larger than the cache takes all of it, sooner than be read again for each solution.
    this.#suites = new LRUCache({ maxSize, sizeCalculation: (suite) => Math.min(maxSize, weigh(suite)) });
  }

  /** For one request. It resolves each reference once, so all the request's items see the same version. */
  locator(): SuiteLocator {
    this.#stored.catchUp?.();
    const heads = new Map<string, Promise<Head>>();
    return async (source) => {
      const [field, ...others] = SOURCES.filter((name) => source[name] !== undefined && source[name] !== null);
      if (!field || others.length > 0) {
        throw new NearmissError("invalid_input", "give one of problem, ground_truth and verification_info");
      }
      const given = source[field];
      if (typeof given !== "string" || (field !== "problem" && !REFERENCE.test(given))) {
        if (source.suite === undefined) return inlineAddressOf(field, given);
        throw new NearmissError("invalid_input", "suite: only a stored problem has versions");
      }
      const parsed = parseProblemRef(given);
      const ref = source.suite === undefined ? parsed : { ...parsed, id: given.slice(parsed.dataset.length + 1) };
      const choice = source.suite ?? ref.version ?? "latest";
      const key = `${choice}:${ref.dataset}:${ref.id}`;
      const head = heads.get(key) ?? this.#heads.resolve(ref, choice);
      heads.set(key, head);
      const { hash, version } = await head;
      return { hash, ref: { dataset: ref.dataset, id: ref.id, version } };
    };
  }

  async load(address: SuiteAddress): Promise<LoadedSuite> {
    const { hash } = address;
    if ("ref" in address) {
      const { ref } = address;
      return { hash, suite: await this.storedSuite(hash), ref, whole: () => this.#stored.problem(ref) };
    }
    const suite = await this.#load(hash, async () => prepareProblem(inlineProblemOf(address)));
    return { hash, suite, whole: async () => suite as InlineProblem };
  }

  storedSuite(hash: string): Promise<Suite> {
    return this.#load(hash, () => this.#stored.suite(hash));
  }

  async #load(hash: string, read: () => Promise<Suite>): Promise<Suite> {
    const known = this.#suites.get(hash) ?? this.#loading.get(hash);
    if (known) return known;
    const loading = read();
    this.#loading.set(hash, loading);
    try {
      const suite = await loading;
      this.#suites.set(hash, suite);
      this.#counts.set("suiteKilobytes", Math.ceil(this.#suites.calculatedSize / 1024));
      return suite;
    } finally {
      this.#loading.delete(hash);
    }
  }
}
