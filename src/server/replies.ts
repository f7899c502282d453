import { z } from "zod";
import { ERROR_STATUS, type ErrorBody, messageOf, NearmissError } from "../domain/errors.js";
import { stringifyJson } from "../domain/json.js";

export const errorBodySchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

export function jsonReply(data: unknown, status = 200, headers: Record<string, string> = {}): Response {
  return new Response(stringifyJson(data), { status, headers: { "content-type": "application/json", ...headers } });
}

export function errorBody(error: unknown): ErrorBody {
  if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOSPC") {
    return { error: { code: "unavailable", message: "the server's disk is full: free some space and try again" } };
  }
  return { error: { code: error instanceof NearmissError ? error.code : "internal", message: messageOf(error) } };
}

export function errorReply(error: unknown, status?: number): Response {
  const body = errorBody(error);
  const { code } = body.error;
  const headers: Record<string, string> = {};
  if (code === "overloaded" || code === "unavailable") headers["retry-after"] = "1";
  if (code === "unauthorized") headers["www-authenticate"] = "Bearer";
  return jsonReply(body, status ?? ERROR_STATUS[code], headers);
}

/** A download, pulled as fast as the client reads. An error half-way cuts the connection, so no part looks whole. */
export function streamReply(
  chunks: AsyncIterable<string | Uint8Array>,
  headers: Record<string, string>,
  status = 200,
): Response {
  const source = chunks[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await source.next();
      if (next.done) controller.close();
      else controller.enqueue(typeof next.value === "string" ? Buffer.from(next.value) : next.value);
    },
    async cancel() {
      await source.return?.();
    },
  });
  return new Response(body, { status, headers: { "transfer-encoding": "chunked", ...headers } });
}

/** Server-sent events, each one JSON value. A last event, `end` or `error`, tells a finished stream from a cut one. */
export function eventsReply(events: AsyncIterable<unknown>, signal: AbortSignal): Response {
  async function* frames(): AsyncGenerator<string> {
    try {
      for await (const event of events) {
        if (signal.aborted) return;
        yield `data: ${stringifyJson(event)}\n\n`;
      }
      if (!signal.aborted) yield "event: end\ndata: {}\n\n";
    } catch (error) {
      if (!signal.aborted) yield `event: error\ndata: ${stringifyJson(errorBody(error))}\n\n`;
    }
  }
  return streamReply(frames(), { "content-type": "text/event-stream", "cache-control": "no-store" });
}
