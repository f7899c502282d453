import { NearmissError } from "../domain/errors.js";
import { settingWithoutModel } from "../domain/evolve-settings.js";
import type { JobRequest } from "../jobs/jobs.js";
import { checkPrompts } from "../model/prompt-files.js";
import type { Job } from "../store/job-records.js";
import type { Service } from "./service.js";

/** Checks an evolve request and submits it. */
export async function startEvolve({ jobs }: Service, request: JobRequest): Promise<Job> {
  const { settings } = request;
  const needsModel = settingWithoutModel(settings);
  if (needsModel) throw new NearmissError("invalid_input", `${needsModel}: needs a model`);
  checkPrompts(settings.prompts);
  return jobs.submit(request);
}
