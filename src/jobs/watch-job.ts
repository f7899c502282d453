import { setTimeout as sleep } from "node:timers/promises";
import { readJob } from "../store/job-list.js";
import type { Job } from "../store/job-records.js";
import type { Store } from "../store/store.js";
import { outlastOutage } from "./outlast-outage.js";
import { WakeUp } from "./wake-up.js";

const QUIET_MS = 2000;
const GAP_MS = 200;

/** The job as it is now, and again after each change, until it has ended or `signal` aborts. */
export async function* watchJob(store: Store, id: number, signal: AbortSignal): AsyncGenerator<Job> {
  const wakeUp = new WakeUp();
  const stopListening = store.onJob((changed = id) => {
    if (changed === id) wakeUp.ring();
  });
  signal.addEventListener("abort", wakeUp.ring);
  try {
    for (let last = ""; !signal.aborted; await wakeUp.wait(QUIET_MS)) {
      const job = await outlastOutage(signal, () => readJob(store, id));
      const text = JSON.stringify(job);
      if (text !== last) yield job;
      if (job.state !== "running") return;
      last = text;
      await sleep(GAP_MS);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    stopListening();
    signal.removeEventListener("abort", wakeUp.ring);
  }
}
