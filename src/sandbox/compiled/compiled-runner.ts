import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { NearmissError } from "../../domain/errors.js";
import { contentHash } from "../../domain/hash.js";
import { type Language, PROFILES } from "../../domain/languages/index.js";
import type { Jail, LanguageOptions, LanguageRunner, Toolchain } from "../jail.js";
import { once } from "../once.js";
import { stdioOnly } from "../outcomes.js";
import type { Outcome, RunRequest, Variant } from "../run.js";
import { BinaryCache } from "./binary-cache.js";
import type { Builder, FindBuilder } from "./builder.js";

const CACHE_BYTES = 512 * 1024 * 1024;
const REMEMBERED_ERRORS = 1000;

/** Programs that read standard input: built in the jail once, kept on disk, and then run on each case. */
export class CompiledRunner implements LanguageRunner {
  readonly #title: string;
  readonly #builder: (jail: Jail) => Promise<Builder>;
  readonly #binaries: BinaryCache;
  readonly #errors = new LRUCache<string, string>({ max: REMEMBERED_ERRORS });
  /** Builds that one worker is doing and others wait for. */
  readonly #underWay = new Map<string, Promise<string | undefined>>();
  /** The ways of building that have worked. */
  readonly #proven = new Set<Variant | undefined>();

  constructor(language: Language, find: FindBuilder, { cacheDir }: LanguageOptions) {
    this.#title = PROFILES[language].title;
    this.#builder = once((jail: Jail) => find(jail, join(cacheDir, language)));
    this.#binaries = new BinaryCache(join(cacheDir, language, "binaries"), CACHE_BYTES);
  }

  async toolchain(jail: Jail): Promise<Toolchain> {
    return { version: (await this.#builder(jail)).version };
  }

  async run(anyRequest: RunRequest, jail: Jail): Promise<Outcome[]> {
    const request = stdioOnly(anyRequest, this.#title);
    const builder = await this.#builder(jail);
    const key = contentHash([
      builder.version,
      process.arch,
      request.variant,
      request.program.code,
      request.program.files,
    ]);
    return this.#binaries.use(key, async (binary) => {
      const error =
        this.#errors.get(key) ?? (await this.#buildOnce(key, () => this.#build(key, builder, request, jail)));
      if (error === undefined) return builder.run(request, binary, jail);
      return request.cases.map(() => ({ status: "compile_error", cpuMs: 0, error }));
    });
  }

  #buildOnce(key: string, build: () => Promise<string | undefined>): Promise<string | undefined> {
    // The other request may only have lost its worker, so its failure is not this one's.
    const shared = this.#underWay.get(key)?.catch(() => this.#buildOnce(key, build));
    if (shared) return shared;
    const building = build().finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, building);
    return building;
  }

  /** Makes sure that the binary is in the cache, or gives the compiler's message. */
  async #build(key: string, builder: Builder, request: RunRequest, jail: Jail): Promise<string | undefined> {
    const { program, variant } = request;
    if (await this.#binaries.has(key)) return undefined;
    const built = await builder.build(jail, program, variant);
    if ("error" in built && !this.#proven.has(variant)) {
      const trial = await builder.build(jail, { code: builder.sample }, variant);
      if ("error" in trial) {
        throw new NearmissError(
          "toolchain_missing",
          `${builder.version} builds nothing in the jail: ${trial.error.slice(0, 300)}`,
        );
      }
    }
    this.#proven.add(variant);
    if ("binary" in built) return this.#binaries.put(key, built.binary).then(() => undefined);
    this.#errors.set(key, built.error);
    return built.error;
  }
}
