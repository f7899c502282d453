import { open, writeFile } from "node:fs/promises";
import { checkShape } from "../domain/check-shape.js";
import { messageOf, NearmissError } from "../domain/errors.js";
import { type BatchReply, batchReplySchema, readBatchReply } from "../model/batch.js";
import type { Client } from "./client.js";
import { jobItems } from "./follow-job.js";
import { count, note, safeLine } from "./terminal.js";

const REPLIES_A_REQUEST = 100;

async function* readReplies(file: string): AsyncGenerator<BatchReply> {
  let number = 0;
  try {
    for await (const line of (await open(file)).readLines()) {
      number++;
      // Trimming also takes off a byte order mark.
      if (line.trim()) yield checkShape(batchReplySchema, JSON.parse(line.trim()), "invalid_input");
    }
  } catch (error) {
    throw new NearmissError("invalid_input", `${file}${number ? `, line ${number}` : ""}: ${messageOf(error)}`);
  }
}

/** Stores the replies of a batch's output file, where jobs will find them. */
export async function sendReplies(client: Client, file: string): Promise<void> {
  const waiting: BatchReply[] = [];
  const send = (): Promise<unknown> => client.post("/model-replies", { replies: waiting.splice(0) });
  let [answered, failed, firstError] = [0, 0, ""];
  for await (const line of readReplies(file)) {
    if (!readBatchReply(line)) {
      failed++;
      firstError ||= JSON.stringify(line.error ?? line.response);
      continue;
    }
    answered++;
    if (waiting.push(line) === REPLIES_A_REQUEST) await send();
  }
  await send();
  note(`${file}: ${count(answered, "request")} answered`);
  if (failed)
    note(`warning: ${count(failed, "request")} failed, and will be asked again: ${safeLine(firstError, 300)}`);
}

/** Writes the prompts that a job's problems wait for, each once. With none left, the file is empty. */
export async function savePrompts(client: Client, job: number, file: string): Promise<void> {
  const written = new Set<string>();
  async function* lines(): AsyncGenerator<string> {
    for await (const { result } of jobItems(client, job)) {
      for (const request of result?.open_prompts ?? []) {
        if (!written.has(request.custom_id)) yield `${JSON.stringify(request)}\n`;
        written.add(request.custom_id);
      }
    }
  }
  await writeFile(file, lines());
  const next = "have them answered, and run the same command with --batch-replies FILE";
  note(written.size ? `${count(written.size, "open prompt")} in ${file}: ${next}` : "no prompt is open");
}
