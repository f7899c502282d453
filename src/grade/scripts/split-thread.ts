// The entry point of the thread that splits long scripts.
import { parentPort } from "node:worker_threads";
import { type ErrorCode, messageOf, NearmissError } from "../../domain/errors.js";
import { type ScriptContext, type Split, splitScript } from "./split-script.js";

export type SplitReply = Split | { code: ErrorCode; message: string };

parentPort?.on("message", async ([script, context]: [string, ScriptContext]) => {
  const reply: SplitReply = await splitScript(script, context).catch((error: unknown) => ({
    code: error instanceof NearmissError ? error.code : "internal",
    message: messageOf(error),
  }));
  parentPort?.postMessage(reply);
});
