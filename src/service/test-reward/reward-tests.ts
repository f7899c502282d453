import { LRUCache } from "lru-cache";
import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
import { problemSourceSchema } from "../grading/grade-request.js";
import type { Grader, Terms } from "../grading/grader.js";
import { hideTestData } from "../grading/solution-runner.js";
import type { LoadedSuite } from "../grading/suite-cache.js";
import type { Service } from "../service.js";
import { proposalsOf } from "./proposals.js";
import { buildTestSetup, type TestSetup } from "./test-setup.js";
import { type Finding, tryProposals } from "./try-proposals.js";

const MAX_TESTS = 256;
const CACHED_PROBLEMS = 256;
/** An evolve that changes the pool and not the suite makes no new version, so nothing announces it. */
const CACHED_MS = 60_000;

export const testRewardRequestSchema = z.strictObject({
  ...problemSourceSchema.pick({ problem: true, suite: true }).shape,
  tests: z.array(z.unknown()),
});

export const testRewardReplySchema = z.object({
  reward: z.number().describe("valid / total, times (1 + killed) / (1 + survivors)"),
  valid: z.int().describe("Tests that are legal and do not disagree with the references"),
  total: z.int(),
  survivors: z.int().describe("Faults of the pool that pass the suite"),
  killed: z.int().describe("Survivors that a valid test kills"),
  suite: z.int().nullable(),
  tests: z.array(
    z.object({
      legal: z.boolean(),
      reason: z
        .string()
        .optional()
        .describe("Why it is believed legal or not; may be withheld from a grade-only token"),
      agrees: z.boolean().nullable().describe("With the references; null if it is illegal or claims no answer"),
      kills: z.array(z.string()).describe("Ids of the survivors that fail it"),
    }),
  ),
});

type Request = z.infer<typeof testRewardRequestSchema>;
type Reply = z.infer<typeof testRewardReplySchema>;

function isValid({ legal, agrees }: Finding): boolean {
  return legal && agrees !== false;
}

/** A script with several asserts is as good as its worst. */
function merge(findings: Finding[]): Finding {
  const flawed = findings.find(({ legal }) => !legal) ?? findings.find((finding) => !isValid(finding));
  return flawed ?? { ...(findings[0] as Finding), kills: [...new Set(findings.flatMap(({ kills }) => kills))] };
}

function checkCount(tests: number): void {
  if (tests > MAX_TESTS) throw new NearmissError("too_large", `tests: ${tests} are over the limit of ${MAX_TESTS}`);
}

/** The reward for a model that writes tests. */
export class TestRewarder {
  readonly #service: Service;
  readonly #grader: Grader;
  readonly #setups = new LRUCache<string, Promise<TestSetup>>({ max: CACHED_PROBLEMS, ttl: CACHED_MS });

  constructor(service: Service, grader: Grader) {
    this.#service = service;
    this.#grader = grader;
    service.store.onChange(() => this.#setups.clear());
  }

  reward(request: Request, terms: Terms): Promise<Reply> {
    checkCount(request.tests.length);
    return this.#grader.admission.admit(1, terms.signal, async ({ shared }) => {
      const loaded = await this.#grader.suites.load(await this.#grader.suites.locator()(request));
      return shared(() => this.#reward(loaded, request.tests, terms)).catch((error: unknown) => {
        throw hideTestData(error, loaded, terms);
      });
    });
  }

  async #reward(loaded: LoadedSuite, given: unknown[], { signal, readsTests }: Terms): Promise<Reply> {
    const testSetup = await this.#setupOf(loaded);
    const parsed = await Promise.all(given.map((test) => proposalsOf(testSetup.setup.problem, test)));
    const proposals = parsed.flatMap((part) => (typeof part === "string" ? [] : part));
    checkCount(proposals.length);
    const found = await tryProposals(testSetup, proposals, signal);
    const tests = parsed.map((part) =>
      typeof part === "string"
        ? { legal: false, reason: part, agrees: null, kills: [] }
        : merge(found.splice(0, part.length)),
    );
    const valid = tests.filter(isValid).length;
    const killed = new Set(tests.flatMap(({ kills }) => kills)).size;
    const survivors = testSetup.survivors.length;
    return {
      reward: valid === 0 ? 0 : ((valid / tests.length) * (1 + killed)) / (1 + survivors),
      valid,
      total: tests.length,
      survivors,
      killed,
      suite: loaded.ref?.version ?? null,
      // A reason may say what the stored tests have in common.
      tests: readsTests || !loaded.ref ? tests : tests.map((test) => ({ ...test, reason: undefined })),
    };
  }

  #setupOf(loaded: LoadedSuite): Promise<TestSetup> {
    const key = JSON.stringify([loaded.hash, loaded.ref]);
    let testSetup = this.#setups.get(key);
    if (!testSetup) {
      testSetup = buildTestSetup(this.#service, loaded);
      this.#setups.set(key, testSetup);
      testSetup.catch(() => this.#setups.delete(key));
    }
    return testSetup;
  }
}
