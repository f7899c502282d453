/** Prompts and replies as lines of OpenAI batch files, which vLLM's run-batch also reads and writes. */
import { z } from "zod";
import { type Chat, cachedReply, keyOf, replyRoom } from "./chat.js";
import { type Reply, type ReplyCache, readCompletion } from "./reply.js";
import { requestBody } from "./request.js";

export const batchReplySchema = z.object({
  custom_id: z.string().regex(/^[0-9a-f]{64}$/, "is not the id of a prompt that nearmiss wrote"),
  response: z.object({ status_code: z.int().optional(), body: z.unknown().optional() }).nullable(),
  error: z.unknown().optional(),
});
export type BatchReply = z.infer<typeof batchReplySchema>;

/** Undefined where the request failed, so that its prompt stays open. */
export function readBatchReply({ response }: BatchReply): Reply | undefined {
  return (response?.status_code ?? 200) === 200 ? readCompletion(response?.body, "") : undefined;
}

/** A chat that calls nothing: it has the cached replies, and gives every other question back as a request. */
export function batchChat(model: string, cache: ReplyCache): Chat {
  return {
    async ask(question) {
      const maxTokens = replyRoom(question);
      if (maxTokens === undefined) return { kind: "over_budget" };
      const reply = await cachedReply(cache, model, question, maxTokens);
      if (reply) return { kind: "reply", reply };
      const body = requestBody({ ...question, model, maxTokens }, "max_completion_tokens");
      const custom_id = keyOf(model, question, maxTokens);
      return { kind: "open", request: { custom_id, method: "POST", url: "/v1/chat/completions", body } };
    },
  };
}
