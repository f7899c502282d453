import { NearmissError } from "../domain/errors.js";
import { settingWithoutModel } from "../domain/evolve-settings.js";
import type { JobRequest } from "../jobs/jobs.js";
import { type BatchReply, readBatchReply } from "../model/batch.js";
import { checkPrompts } from "../model/prompt-files.js";
import type { Job } from "../store/job-records.js";
import { replyCache } from "../store/model-replies.js";
import type { Service } from "./service.js";

/** Checks an evolve request and submits it. */
export async function startEvolve({ jobs }: Service, request: JobRequest): Promise<Job> {
  const { settings } = request;
  const needsModel = settingWithoutModel(settings);
  if (needsModel) throw new NearmissError("invalid_input", `${needsModel}: needs a model`);
  if (settings.batch && settings.job_tokens)
    throw new NearmissError(
      "invalid_input",
      "job_tokens: a batch is paid for elsewhere; problem_tokens limits what it asks",
    );
  checkPrompts(settings.prompts);
  return jobs.submit(request);
}

/** Caches a batch's replies, so that the next job finds them. */
export async function storeReplies(
  { store }: Service,
  lines: BatchReply[],
): Promise<{ stored: number; failed: number }> {
  const cache = replyCache(store);
  let stored = 0;
  for (const line of lines) {
    const reply = readBatchReply(line);
    if (!reply) continue;
    await cache.put(line.custom_id, reply);
    stored++;
  }
  return { stored, failed: lines.length - stored };
}
