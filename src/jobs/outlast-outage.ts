import { setTimeout as sleep } from "node:timers/promises";
import { NearmissError } from "../domain/errors.js";

const RETRY_MS = 500;

/** Repeats a step for as long as the database is away, so that work already done or paid for is not lost. */
export async function outlastOutage<Result>(signal: AbortSignal, step: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof NearmissError) || error.code !== "unavailable") throw error;
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
