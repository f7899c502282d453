import type { IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Bindings } from "./caller.js";
import type { SocketAddress } from "./private-socket.js";
import { streamReply } from "./replies.js";
import { callTarget } from "./target.js";

export const CALLER_HEADER = "x-nearmiss-caller";
const HOP_HEADERS = new Set(["connection", "keep-alive", "transfer-encoding", "upgrade", "expect", "date"]);

function headersOf(message: { headers: IncomingHttpHeaders }): Record<string, string> {
  const passed = Object.entries(message.headers).filter(([name]) => !HOP_HEADERS.has(name));
  return Object.fromEntries(passed.map(([name, value]) => [name, String(value)]));
}

/** Passes a request on to the private socket, with its caller. A body that has not been read is streamed. */
export async function forward(owner: SocketAddress, { incoming, outgoing, caller, body }: Bindings): Promise<Response> {
  const gone = new AbortController();
  outgoing.once("close", () => gone.abort());
  const reply = await callTarget(owner, {
    method: incoming.method ?? "GET",
    path: incoming.url ?? "/",
    headers: {
      ...headersOf(incoming),
      ...(body && { "content-length": String(body.length) }),
      [CALLER_HEADER]: JSON.stringify(caller),
    },
    body: body ?? { [Symbol.asyncIterator]: () => incoming.iterator({ destroyOnReturn: false }) },
    signal: gone.signal,
  });
  const init = { status: reply.statusCode, headers: headersOf(reply) };
  if (reply.headers["transfer-encoding"]) return streamReply(reply.body, init.headers, init.status);
  const whole = await buffer(reply.body);
  return new Response(whole.length > 0 ? whole : null, init);
}
