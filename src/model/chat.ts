import { setMaxListeners } from "node:events";
import { NearmissError } from "../domain/errors.js";
import { contentHash } from "../domain/hash.js";
import { type Endpoint, MIN_REPLY_TOKENS } from "./endpoint.js";
import { estimateTokens, type Reply, type ReplyCache } from "./reply.js";
import type { BatchRequest, JsonSchema } from "./request.js";

/** A job's running total of paid tokens. It lives outside the process, so that workers share it. */
export interface TokenLedger {
  spent(): Promise<number>;
  add(tokens: number): Promise<void>;
}

export interface ChatOptions {
  endpoint: Endpoint;
  model: string;
  cache: ReplyCache;
  ledger: TokenLedger;
  /** The most tokens that the job may pay for. Cached replies are free. Default: no limit. */
  jobTokens?: number;
}

export interface Question {
  prompt: string;
  schema?: JsonSchema;
  /** Tells apart several draws for one prompt, which would else share one cached reply. */
  sample: string;
  /** The longest reply wanted. */
  replyTokens: number;
  /** The most that the prompt and the reply may cost together. */
  allowance: number;
}

export type Answer =
  | { kind: "reply"; reply: Reply }
  | { kind: "failed"; reason: string }
  | { kind: "over_budget" }
  | { kind: "open"; request: BatchRequest };

/** One job's line to its model. */
export interface Chat {
  /** Throws `model_refused` for a wrong key or model name, or an endpoint that keeps failing. So does every later call. */
  ask(question: Question, signal?: AbortSignal): Promise<Answer>;
}

const CACHE_VERSION = 1;
const MAX_FAILURES_IN_A_ROW = 12;

export function keyOf(model: string, { prompt, sample }: Question, replyTokens: number): string {
  return contentHash([CACHE_VERSION, model, prompt, sample, replyTokens]);
}

/** The longest reply that the question's allowance covers, or undefined where that is too short to be of use. */
export function replyRoom({ replyTokens, allowance, prompt }: Question): number | undefined {
  const room = Math.min(replyTokens, allowance - estimateTokens(prompt));
  return room < Math.min(replyTokens, MIN_REPLY_TOKENS) ? undefined : room;
}

export async function cachedReply(
  cache: ReplyCache,
  model: string,
  question: Question,
  room: number,
): Promise<Reply | undefined> {
  const whole = await cache.get(keyOf(model, question, question.replyTokens));
  return whole || room === question.replyTokens ? whole : cache.get(keyOf(model, question, room));
}

/** Make one for each job in a process, and share it among the job's problems. */
export function createChat({
  endpoint,
  model,
  cache,
  ledger,
  jobTokens = Number.POSITIVE_INFINITY,
}: ChatOptions): Chat {
  const stopped = new AbortController();
  setMaxListeners(0, stopped.signal);
  /** Requests under way, with the most that each can cost. */
  const underWay = new Map<Promise<unknown>, number>();
  let finished = 0;
  let failuresInARow = 0;
  let hasAnswered = false;

  async function buy(question: Question, maxTokens: number, signal: AbortSignal): Promise<Answer> {
    const result = await endpoint.complete({ ...question, model, maxTokens }, signal);
    if (!("text" in result)) {
      const isUnreachable =
        !hasAnswered && /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|not a chat completion/.test(result.message);
      if (++failuresInARow < MAX_FAILURES_IN_A_ROW && !isUnreachable) return { kind: "failed", reason: result.message };
      throw new NearmissError(
        "model_refused",
        `${endpoint.name} keeps failing: check OPENAI_BASE_URL (${result.message})`,
      );
    }
    failuresInARow = 0;
    hasAnswered = true;
    // A reply that a budget cut short must not stand in for a whole one when the budget is raised.
    await cache.put(keyOf(model, question, result.cut_off ? maxTokens : question.replyTokens), result);
    await ledger.add(result.tokens);
    return { kind: "reply", reply: result };
  }

  async function buyWithinBudget(question: Question, wanted: number, signal: AbortSignal): Promise<Answer> {
    const promptTokens = estimateTokens(question.prompt);
    for (;;) {
      const finishedBefore = finished;
      const spent = Number.isFinite(jobTokens) ? await ledger.spent() : 0;
      if (finished !== finishedBefore && Number.isFinite(jobTokens)) continue;
      const promised = [...underWay.values()].reduce((sum, tokens) => sum + tokens, 0);
      const maxTokens = Math.min(wanted, jobTokens - spent - promised - promptTokens);
      if (maxTokens < wanted && underWay.size) {
        await Promise.race([...underWay.keys()]).catch(() => signal.throwIfAborted());
        continue;
      }
      if (maxTokens < Math.min(wanted, MIN_REPLY_TOKENS)) return { kind: "over_budget" };
      const buying = buy(question, maxTokens, signal).finally(() => {
        underWay.delete(buying);
        finished++;
      });
      underWay.set(buying, promptTokens + maxTokens);
      return buying;
    }
  }

  return {
    async ask(question, outer) {
      const signal = AbortSignal.any([stopped.signal, ...(outer ? [outer] : [])]);
      signal.throwIfAborted();
      const wanted = replyRoom(question);
      if (wanted === undefined) return { kind: "over_budget" };
      const reply = await cachedReply(cache, model, question, wanted);
      if (reply) return { kind: "reply", reply };
      // The stop comes before the slot is freed, so that no waiting request slips out.
      const buyOrStop = (): Promise<Answer> =>
        buyWithinBudget(question, wanted, signal).catch((error: unknown) => {
          if (error instanceof NearmissError && error.code === "model_refused") stopped.abort(error);
          throw error;
        });
      return endpoint.inSlot(buyOrStop, signal);
    },
  };
}
