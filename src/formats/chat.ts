import { z } from "zod";

/** A trainer's prompt: messages, or plain text. */
export const chatColumn = z.union([z.string(), z.array(z.object({ role: z.string(), content: z.string() }))]);
export type Chat = z.infer<typeof chatColumn>;

export function statementIn(chat: Chat | undefined): string | undefined {
  return typeof chat === "string" ? chat : chat?.findLast(({ role }) => role === "user")?.content;
}
