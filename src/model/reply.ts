import { z } from "zod";

/** What a model said to one prompt. It is plain JSON, and is what the cache holds. */
export interface Reply {
  /** Empty where the content was null. It may hold NUL, so store it as JSON text. */
  text: string;
  cut_off: boolean;
  /** Prompt and completion together. */
  tokens: number;
}

/** Replies that were paid for, by a hash of the request. */
export interface ReplyCache {
  get(key: string): Promise<Reply | undefined>;
  /** The same key may be put twice. */
  put(key: string, reply: Reply): Promise<void>;
}

const partsSchema = z.array(z.object({ type: z.string(), text: z.string().optional() }));
const choiceSchema = z.object({
  message: z.object({ content: z.union([z.string(), partsSchema]).nullish() }),
  finish_reason: z.string().nullish(),
});
const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({ prompt_tokens: z.int().min(0), completion_tokens: z.int().min(0) })
    .optional()
    .catch(undefined),
});

/** On the high side for prose and code, since it guards a budget. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

/** Undefined where the body is not a chat completion. */
export function readCompletion(body: unknown, prompt: string): Reply | undefined {
  const completion = completionSchema.safeParse(body).data;
  if (!completion) return undefined;
  const [{ message, finish_reason }] = completion.choices;
  const parts = Array.isArray(message.content) ? message.content : [{ type: "text", text: message.content }];
  const text = parts.map((part) => (part.type === "text" && part.text) || "").join("");
  const counted = completion.usage ? completion.usage.prompt_tokens + completion.usage.completion_tokens : 0;
  return { text, cut_off: finish_reason === "length", tokens: counted || estimateTokens(prompt + text) };
}
