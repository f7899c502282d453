import { setTimeout as sleep } from "node:timers/promises";
import type { ClientOptions, OpenAI } from "openai";
import PQueue from "p-queue";
import { messageOf, NearmissError } from "../domain/errors.js";
import type { EndpointSettings } from "./endpoint-settings.js";
import { type Failure, refusesSchema, remedyFor } from "./remedy.js";
import { type Reply, readCompletion } from "./reply.js";
import { type Completion, requestBody } from "./request.js";

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;
export const MIN_REPLY_TOKENS = 512;
/** Shorter keys are placeholders such as `EMPTY`, and hiding them would damage replies. */
const MIN_SECRET_LENGTH = 8;

/** Loaded on first use, so that a process that asks no model never pays for the SDK. */
async function createClient({ baseUrl, apiKey, timeoutMs }: EndpointSettings): Promise<OpenAI> {
  const [sdk, undici] = await Promise.all([import("openai"), import("undici")]);
  // Node's own fetch gives up after five minutes, which a reasoning model or a local one can exceed.
  const dispatcher = new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 });
  const transport = { fetch: undici.fetch, fetchOptions: { dispatcher } } as unknown as ClientOptions;
  // The SDK's retries cannot be cancelled while they wait, and its log could show a reply that quotes the key.
  const quiet = { maxRetries: 0, logLevel: "off" } as const;
  return new sdk.OpenAI({ ...transport, ...quiet, baseURL: baseUrl, apiKey: apiKey ?? "none", timeout: timeoutMs });
}

function failureOf(error: unknown): Failure {
  const { status, headers, code } = error as Partial<Failure> & { code?: unknown };
  let root = error;
  while (root instanceof Error && root.cause) root = root.cause;
  const message = messageOf(root) || messageOf(error);
  return { status, headers, message: typeof code === "string" ? `${message} (${code})` : message };
}

/** One OpenAI-compatible endpoint. A process keeps one, so that its jobs share the limit on concurrency. */
export class Endpoint {
  readonly settings: EndpointSettings;
  readonly #queue: PQueue;
  /** Models that refuse `max_tokens`. It is tried first because Ollama ignores its successor. */
  readonly #renamed = new Set<string>();
  /** Models that refuse a schema for the reply. */
  readonly #freeForm = new Set<string>();
  #client: Promise<OpenAI> | undefined;

  constructor(settings: EndpointSettings) {
    this.settings = settings;
    this.#queue = new PQueue({ concurrency: settings.concurrency });
  }

  /** For messages. */
  get name(): string {
    return `the model endpoint at ${new URL(this.settings.baseUrl).origin}`;
  }

  /** Runs work in one of the slots for concurrent requests. A request keeps its slot while it waits to retry. */
  inSlot<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return this.#queue.add(work, { signal });
  }

  /** The reply, or why there is none after every retry. Throws `model_refused` where no request could work. */
  async complete(request: Completion, signal: AbortSignal): Promise<Reply | Failure> {
    let { maxTokens } = request;
    for (let retries = 0; ; ) {
      const wasRenamed = this.#renamed.has(request.model);
      const schema = this.#freeForm.has(request.model) ? undefined : request.schema;
      const result = await this.#send({ ...request, maxTokens, schema }, wasRenamed, signal);
      if ("text" in result) return { ...result, text: this.#hideKey(result.text) };
      if (schema && refusesSchema(result)) {
        this.#freeForm.add(request.model);
        continue;
      }
      const remedy = remedyFor(result);
      const message = this.#hideKey(result.message)
        .replace(/[\s\p{Cc}]+/gu, " ")
        .slice(0, 300);
      if (remedy.action === "stop") {
        throw new NearmissError(
          "model_refused",
          `${this.name} refused "${request.model}": ${remedy.advice} (${message})`,
        );
      }
      if (remedy.action === "rename_limit" && !wasRenamed) this.#renamed.add(request.model);
      else if (remedy.action === "lower_limit" && maxTokens >= 2 * MIN_REPLY_TOKENS) maxTokens >>= 1;
      else if (remedy.action === "retry" && retries < this.settings.retries) {
        const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** retries++, MAX_BACKOFF_MS) * (1 - Math.random() / 4);
        await sleep(remedy.afterMs ?? backoff, undefined, { signal }).catch(() => signal.throwIfAborted());
      } else return { status: result.status, message };
    }
  }

  async #send(request: Completion, renamed: boolean, signal: AbortSignal): Promise<Reply | Failure> {
    signal.throwIfAborted();
    this.#client ??= createClient(this.settings);
    const client = await this.#client;
    // The SDK's own time-out ends when the headers arrive, and a body can hang too.
    const deadline = AbortSignal.timeout(this.settings.timeoutMs);
    try {
      const body = await client.chat.completions.create(
        requestBody(request, renamed ? "max_completion_tokens" : "max_tokens"),
        { signal: AbortSignal.any([signal, deadline]) },
      );
      return readCompletion(body, request.prompt) ?? { message: "the answer is not a chat completion" };
    } catch (error) {
      signal.throwIfAborted();
      return deadline.aborted ? { message: `no reply in ${this.settings.timeoutMs / 1000} s` } : failureOf(error);
    }
  }

  /** Endpoints quote a wrong key in their errors, whole or with its middle starred out. */
  #hideKey(text: string): string {
    const key = this.settings.apiKey ?? "";
    if (key.length < MIN_SECRET_LENGTH) return text;
    const isPartOfKey = (word: string): boolean => word.includes("***") && word.startsWith(key.slice(0, 3));
    return text.replaceAll(key, "[key]").replace(/[\w*-]+/g, (word) => (isPartOfKey(word) ? "[key]" : word));
  }
}
