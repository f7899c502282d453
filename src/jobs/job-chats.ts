import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { Chat } from "../model/chat.js";
import type { Endpoint } from "../model/endpoint.js";
import type { ReplyCache } from "../model/reply.js";
import { dropOldReplies, replyCache, tokenLedger } from "../store/model-replies.js";
import type { Store } from "../store/store.js";
import type { Claim } from "./item-states.js";
import { outlastOutage } from "./outlast-outage.js";

/** One endpoint for the process, which holds the limit on concurrency, and one chat for each job that it works on. */
export class JobChats {
  readonly #store: Store;
  readonly #signal: AbortSignal;
  readonly #chats = new Map<number, Promise<Chat>>();
  #endpoint?: Endpoint;

  constructor(store: Store, signal: AbortSignal) {
    this.#store = store;
    this.#signal = signal;
  }

  /** Undefined for a job with no model. */
  chatFor({ jobId, settings }: Claim): Promise<Chat> | undefined {
    if (!settings.model) return undefined;
    if (!this.#chats.has(jobId)) this.#chats.set(jobId, this.#open(jobId, settings.model, settings));
    return this.#chats.get(jobId);
  }

  /** A chat remembers a refusal, so a job that is resumed needs a new one. */
  forget(jobId: number): void {
    this.#chats.delete(jobId);
  }

  async #open(jobId: number, model: string, { batch, job_tokens }: EvolveSettings): Promise<Chat> {
    const [{ createChat }, { batchChat }, { Endpoint }, { endpointSettings }] = await Promise.all([
      import("../model/chat.js"),
      import("../model/batch.js"),
      import("../model/endpoint.js"),
      import("../model/endpoint-settings.js"),
    ]);
    const stored = replyCache(this.#store);
    const ledger = tokenLedger(this.#store, jobId);
    const signal = this.#signal;
    const cache: ReplyCache = {
      get: (key) => outlastOutage(signal, () => stored.get(key)),
      put: (key, reply) => outlastOutage(signal, () => stored.put(key, reply)),
    };
    await outlastOutage(signal, () => dropOldReplies(this.#store));
    if (batch) return batchChat(model, cache);
    this.#endpoint ??= new Endpoint(endpointSettings(process.env));
    return createChat({
      endpoint: this.#endpoint,
      model,
      jobTokens: job_tokens,
      cache,
      ledger: {
        spent: () => outlastOutage(signal, ledger.spent),
        add: (tokens) => outlastOutage(signal, () => ledger.add(tokens)),
      },
    });
  }
}
