import { z } from "zod";
import { checkShape } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";

/** Where the model is and how hard to press it. It comes from the environment alone, never from a request. */
export interface EndpointSettings {
  baseUrl: string;
  apiKey: string | undefined;
  concurrency: number;
  timeoutMs: number;
  retries: number;
}

const OPENAI_URL = "https://api.openai.com/v1";

const environmentSchema = z.object({
  OPENAI_BASE_URL: z
    .url({ protocol: /^https?$/, error: "must be an http or https URL, such as http://127.0.0.1:8000/v1" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not hold a password; set OPENAI_API_KEY")
    .optional(),
  OPENAI_API_KEY: z
    .string()
    .regex(/^[ -~]+$/, "must be one line of ASCII")
    .optional(),
  NEARMISS_MODEL_CONCURRENCY: z.coerce.number().int().min(1).max(1024).default(8),
  NEARMISS_MODEL_TIMEOUT: z.coerce.number().positive().max(86_400).default(600),
  NEARMISS_MODEL_RETRIES: z.coerce.number().int().min(0).max(100).default(5),
});

/** Throws `model_refused`, naming the variable, where the environment could not work. */
export function endpointSettings(environment: NodeJS.ProcessEnv): EndpointSettings {
  const given = Object.keys(environmentSchema.shape).map((name) => [name, environment[name]?.trim() || undefined]);
  const read = checkShape(environmentSchema, Object.fromEntries(given), "model_refused");
  if (!read.OPENAI_BASE_URL && !read.OPENAI_API_KEY) {
    throw new NearmissError(
      "model_refused",
      "--model needs OPENAI_API_KEY or OPENAI_BASE_URL in the environment of the process that runs the job",
    );
  }
  return {
    baseUrl: read.OPENAI_BASE_URL ?? OPENAI_URL,
    apiKey: read.OPENAI_API_KEY,
    concurrency: read.NEARMISS_MODEL_CONCURRENCY,
    timeoutMs: Math.ceil(read.NEARMISS_MODEL_TIMEOUT * 1000),
    retries: read.NEARMISS_MODEL_RETRIES,
  };
}
