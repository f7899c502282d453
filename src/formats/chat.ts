import { z } from "zod";
import type { Problem } from "../domain/problem.js";
import { isStdio } from "../domain/problem.js";
import { taskText } from "./expressible.js";
import { Inexpressible } from "./format.js";

/** A trainer's prompt: messages, or plain text. */
export const chatColumn = z.union([z.string(), z.array(z.object({ role: z.string(), content: z.string() }))]);
export type Chat = z.infer<typeof chatColumn>;

export function statementIn(chat: Chat | undefined): string | undefined {
  return typeof chat === "string" ? chat : chat?.findLast(({ role }) => role === "user")?.content;
}

/** The messages that the problem was imported with, or else one that asks for its solution. */
export function chatOf(problem: Problem): Exclude<Chat, string> {
  const given = chatColumn.safeParse(problem.extra?.prompt).data;
  if (given) return typeof given === "string" ? [{ role: "user", content: given }] : given;
  if (!problem.statement?.trim() && !problem.prompt?.trim()) throw new Inexpressible("a trainer needs a statement");
  const language = problem.language ?? "python";
  const form = isStdio(problem)
    ? "a program that reads standard input and writes standard output"
    : "the whole function";
  const request = `Answer with ${form}, in a \`\`\`${language} code block.`;
  return [{ role: "user", content: `${taskText(problem)}\n\n${request}` }];
}
