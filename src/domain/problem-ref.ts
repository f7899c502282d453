import { z } from "zod";
import { NearmissError } from "./errors.js";

export const datasetNameSchema = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^:\p{Cc}]+$/u, "a dataset's name has no colon and no control character");

/** `DATASET:ID` or `DATASET:ID@VERSION`. No version means the latest. */
export interface ProblemRef {
  dataset: string;
  id: string;
  version?: number;
}

export function parseProblemRef(text: string): ProblemRef {
  const [, dataset, id, version] = /^([^:]+):(.+?)(?:@(\d+))?$/s.exec(text) ?? [];
  if (dataset === undefined || id === undefined) {
    const shown = JSON.stringify(text.slice(0, 80));
    throw new NearmissError(
      "bad_request",
      `${shown} is not a problem reference: write DATASET:ID or DATASET:ID@VERSION`,
    );
  }
  return version === undefined ? { dataset, id } : { dataset, id, version: Number(version) };
}

export function formatProblemRef({ dataset, id, version }: ProblemRef): string {
  return `${dataset}:${id}${version === undefined ? "" : `@${version}`}`;
}
