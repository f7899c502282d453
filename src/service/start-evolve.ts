import { NearmissError } from "../domain/errors.js";
import type { JobRequest } from "../jobs/jobs.js";
import { checkPrompts } from "../model/prompt-files.js";
import type { Job } from "../store/job-records.js";
import type { Service } from "./service.js";

const MODEL_SETTINGS = ["job_tokens", "problem_tokens", "reply_tokens", "samples", "prompts"] as const;

/** Checks an evolve request and submits it. */
export async function startEvolve({ jobs }: Service, request: JobRequest): Promise<Job> {
  const { settings } = request;
  const needsModel = settings.method === "default" ? MODEL_SETTINGS.find((name) => settings[name]) : "method";
  if (needsModel && !settings.model) throw new NearmissError("invalid_input", `${needsModel}: needs a model`);
  checkPrompts(settings.prompts);
  return jobs.submit(request);
}
