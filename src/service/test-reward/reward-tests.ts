import { LRUCache } from "lru-cache";
import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
import { problemSourceSchema } from "../grading/grade-request.js";
import { type Grader, hideTestData, type Terms } from "../grading/grader.js";
import type { LoadedSuite } from "../grading/suite-cache.js";
import type { Service } from "../service.js";
import { proposalsOf } from "./proposals.js";
import { type Finding, tryProposals } from "./try-proposals.js";
import { buildYardstick, type Yardstick } from "./yardstick.js";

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
  readonly #yardsticks = new LRUCache<string, Promise<Yardstick>>({ max: CACHED_PROBLEMS, ttl: CACHED_MS });

  constructor(service: Service, grader: Grader) {
    this.#service = service;
    this.#grader = grader;
    service.store.onChange(() => this.#yardsticks.clear());
  }

  reward(request: Request, terms: Terms): Promise<Reply> {
    checkCount(request.tests.length);
    return this.#grader.admission.admit(1, terms.signal, async ({ shared }) => {
      const loaded = await this.#grader.suites.loader()(request);
      return shared(() => this.#reward(loaded, request.tests, terms)).catch((error: unknown) => {
        throw hideTestData(error, loaded, terms);
      });
    });
  }

  async #reward(loaded: LoadedSuite, given: unknown[], { signal, readsTests }: Terms): Promise<Reply> {
    const yardstick = await this.#yardstickOf(loaded);
    const parsed = await Promise.all(given.map((test) => proposalsOf(yardstick.problem, test)));
    const proposals = parsed.flatMap((part) => (typeof part === "string" ? [] : part));
    checkCount(proposals.length);
    const found = await tryProposals({ ...yardstick, sandbox: this.#service.sandbox, signal }, proposals);
    const tests = parsed.map((part) =>
      typeof part === "string"
        ? { legal: false, reason: part, agrees: null, kills: [] }
        : merge(found.splice(0, part.length)),
    );
    const valid = tests.filter(isValid).length;
    const killed = new Set(tests.flatMap(({ kills }) => kills)).size;
    const survivors = yardstick.survivors.length;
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

  #yardstickOf(loaded: LoadedSuite): Promise<Yardstick> {
    const key = JSON.stringify([loaded.hash, loaded.ref]);
    let yardstick = this.#yardsticks.get(key);
    if (!yardstick) {
      yardstick = buildYardstick(this.#service, loaded);
      this.#yardsticks.set(key, yardstick);
      yardstick.catch(() => this.#yardsticks.delete(key));
    }
    return yardstick;
  }
}
