import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { NearmissError } from "../../domain/errors.js";
import { packagePath } from "../../domain/package-path.js";
import { type ScriptContext, type Split, splitScript } from "./split-script.js";
import type { SplitReply } from "./split-thread.js";

/** About a tenth of a second's work. */
const MAX_INLINE_CHARACTERS = 32 * 1024;
const IDLE_MS = 2000;

const queue = new PQueue({ concurrency: 1 });
let thread: Worker | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let sinceYield = 0;

function endThread(): void {
  void thread?.terminate();
  thread = undefined;
}

async function splitInThread(script: string, context: ScriptContext): Promise<Split> {
  clearTimeout(idleTimer);
  thread ??= new Worker(packagePath("dist", "grade", "scripts", "split-thread.js"), { execArgv: [] });
  thread.ref();
  thread.postMessage([script, context]);
  const [reply] = (await once(thread, "message").catch((error: unknown) => {
    endThread();
    throw error;
  })) as [SplitReply];
  thread.unref();
  // The parser's memory never shrinks, so the thread is not kept.
  idleTimer = setTimeout(endThread, IDLE_MS).unref();
  if ("code" in reply) throw new NearmissError(reply.code, reply.message);
  return reply;
}

/** `splitScript`, without holding up other requests: a long script goes to a thread, and short ones take turns. */
export async function splitInTurn(script: string, context: ScriptContext): Promise<Split> {
  if (script.length > MAX_INLINE_CHARACTERS) return queue.add(() => splitInThread(script, context));
  sinceYield += script.length;
  if (sinceYield > MAX_INLINE_CHARACTERS) {
    sinceYield = 0;
    await setImmediate();
  }
  return splitScript(script, context);
}
