import { z } from "zod";
import type { Problem } from "../domain/problem.js";
import { isStdio } from "../domain/problem.js";
import { Inexpressible } from "./format.js";
import { hasStatement, taskText, withStub } from "./task-text.js";

/** OpenAI's APIs also take a message's text as a list of parts. */
const content = z.union([
  z.string(),
  z.array(z.object({ text: z.string() })).transform((parts) => parts.map(({ text }) => text).join("\n")),
]);

/** A trainer's prompt: messages, or plain text. */
export const chatColumn = z.union([z.string(), z.array(z.object({ role: z.string(), content }))]);
export type Chat = z.infer<typeof chatColumn>;

export function statementIn(chat: Chat | undefined): string | undefined {
  return typeof chat === "string" ? chat : chat?.findLast(({ role }) => role === "user")?.content;
}

/** The messages that the problem was imported with, if they are known to ask for it. */
function givenChat({ extra, statement = "" }: Problem): Exclude<Chat, string> | undefined {
  const given = chatColumn.safeParse(extra?.prompt).data;
  const longestLine = statement.split("\n").reduce((most, line) => (line.length > most.length ? line : most), "");
  if (!statementIn(given)?.includes(longestLine.trim())) return undefined;
  return typeof given === "string" ? [{ role: "user", content: given }] : given;
}

/** The messages that the problem was imported with, or else one that asks for its solution. */
export function chatOf(problem: Problem): Exclude<Chat, string> {
  if (!hasStatement(problem)) throw new Inexpressible("a trainer needs a statement");
  const given = givenChat(problem);
  if (given) {
    const isNamed = given.some(({ content }) => content.includes(problem.entry_point ?? ""));
    const last = isNamed ? undefined : given.findLast(({ role }) => role === "user");
    return given.map((it) => (it === last ? { ...it, content: withStub(it.content, problem) } : it));
  }
  const language = problem.language ?? "python";
  const form = isStdio(problem)
    ? "a program that reads standard input and writes standard output"
    : "the whole function";
  const request = `Answer with ${form}, in a \`\`\`${language} code block.`;
  return [{ role: "user", content: `${taskText(problem)}\n\n${request}` }];
}
