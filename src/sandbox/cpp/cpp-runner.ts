import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { NearmissError } from "../../domain/errors.js";
import { contentHash } from "../../domain/hash.js";
import type { Program } from "../../domain/program.js";
import type { Jail, LanguageOptions, LanguageRunner } from "../jail.js";
import { scratchOf, stdioOutcome, Tally } from "../outcomes.js";
import type { Outcome, RunRequest, StdioCase } from "../run.js";
import { BinaryCache } from "./binary-cache.js";
import { type Compiler, compile, findCompiler, precompileHeader, wantsAllHeaders } from "./compiler.js";

const CACHE_BYTES = 512 * 1024 * 1024;
const REMEMBERED_ERRORS = 1000;

async function runCases(request: RunRequest, cases: StdioCase[], binary: string, jail: Jail): Promise<Outcome[]> {
  const { limits } = request;
  const tally = new Tally(request);
  for (const [index, testCase] of cases.entries()) {
    if (tally.stopped) break;
    const argv = ["solution", ...(testCase.argv ?? [])];
    // As on contest judges, the stack may take all of the memory.
    const stackMb = Math.ceil(limits.memoryMb);
    const exit = await jail.exec({ argv, binary, stdin: testCase.input, limits, stackMb, ...scratchOf(testCase) });
    const outcome = stdioOutcome(exit, request);
    const refusedMemory = exit.signal !== null && !exit.limit && exit.stderr.includes("std::bad_alloc");
    tally.record(index, refusedMemory ? { ...outcome, status: "memory_limit" } : outcome);
  }
  return tally.outcomes();
}

/** C++ programs that read standard input: compiled in the jail once, then run once for each case. */
export class CppRunner implements LanguageRunner {
  readonly #headerRoot: string;
  readonly #binaries: BinaryCache;
  readonly #errors = new LRUCache<string, string>({ max: REMEMBERED_ERRORS });
  /** Work that one worker is doing and others wait for. A failure is forgotten, so the next request tries again. */
  readonly #underWay = new Map<string, Promise<unknown>>();
  #compiler?: Compiler;
  #headers?: { folder?: string };

  constructor({ cacheDir }: LanguageOptions) {
    this.#headerRoot = join(cacheDir, "cpp", "headers");
    this.#binaries = new BinaryCache(join(cacheDir, "cpp", "binaries"), CACHE_BYTES);
  }

  async toolchain(jail: Jail): Promise<{ version: string }> {
    const { version, command } = await this.#findCompiler(jail);
    return { version: `${version}, with ${command.slice(1, 3).join(" ")}` };
  }

  async run(request: RunRequest, jail: Jail): Promise<Outcome[]> {
    const { program } = request;
    const cases = request.cases.filter((testCase) => "input" in testCase);
    if (cases.length < request.cases.length) throw new NearmissError("invalid_input", "C++ runs only stdio tests");
    const compiler = await this.#findCompiler(jail);
    const key = contentHash([compiler.id, program.code, program.files]);
    return this.#binaries.use(key, async (binary) => {
      const error = this.#errors.get(key) ?? (await this.#shared(key, () => this.#build(jail, compiler, program, key)));
      if (error === undefined) return runCases(request, cases, binary, jail);
      return cases.map(() => ({ status: "compile_error", cpuMs: 0, error }));
    });
  }

  #shared<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#underWay.get(key) as Promise<Result>) ?? work().finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, result);
    return result;
  }

  async #findCompiler(jail: Jail): Promise<Compiler> {
    this.#compiler ??= await this.#shared("compiler", () => findCompiler(jail));
    return this.#compiler;
  }

  async #findHeaders(jail: Jail, compiler: Compiler): Promise<string | undefined> {
    const deleted = this.#headers?.folder && !existsSync(this.#headers.folder);
    if (!this.#headers || deleted) {
      this.#headers = {
        folder: await this.#shared("headers", () => precompileHeader(jail, compiler, this.#headerRoot)),
      };
    }
    return this.#headers.folder;
  }

  /** Makes sure that the binary is in the cache, or gives the compiler's message. */
  async #build(jail: Jail, compiler: Compiler, program: Program, key: string): Promise<string | undefined> {
    if (await this.#binaries.has(key)) return undefined;
    const headers = wantsAllHeaders(program) ? await this.#findHeaders(jail, compiler) : undefined;
    const compiled = await compile(jail, compiler, program, headers);
    if ("binary" in compiled) return this.#binaries.put(key, compiled.binary).then(() => undefined);
    this.#errors.set(key, compiled.error);
    return compiled.error;
  }
}
