import type { IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import { NearmissError } from "../domain/errors.js";
import type { Attachment, Owner } from "./attachment.js";
import type { Backend, Bindings } from "./caller.js";
import { streamReply } from "./replies.js";
import { BodyReader, hasJsonBody } from "./request-body.js";
import type { Settings } from "./settings.js";
import { ConnectionLost, callTarget } from "./target.js";

export const CALLER_HEADER = "x-nearmiss-caller";
const HOP_HEADERS = new Set(["connection", "keep-alive", "transfer-encoding", "upgrade", "expect", "date"]);
const ATTEMPTS = 5;

function headersOf(message: { headers: IncomingHttpHeaders }): Record<string, string> {
  const passed = Object.entries(message.headers).filter(([name]) => !HOP_HEADERS.has(name));
  return Object.fromEntries(passed.map(([name, value]) => [name, String(value)]));
}

async function forward(owner: Owner, { incoming, outgoing, caller, body }: Bindings): Promise<Response> {
  const gone = new AbortController();
  outgoing.once("close", () => gone.abort());
  const reply = await callTarget(owner.address, {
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

/**
 * The backend of `serve`. While another process holds the embedded database, requests go on to its socket; when
 * that process ends, this one takes over and the requests that were cut off are answered here.
 */
export function createRelay(attachment: Attachment): Backend {
  const { settings } = attachment;
  const bodies = new BodyReader(settings.maxBodyMb);

  async function relay(request: Request, given: Bindings): Promise<Response> {
    const { incoming } = given;
    // An upload is too large to keep, so it is the one request that cannot be sent twice.
    const isUpload = !hasJsonBody(incoming) && incoming.headers["content-type"] !== undefined;
    const bindings = { ...given };
    if (given.caller.role === "anonymous") bindings.body = Buffer.alloc(0);
    else if (!isUpload) bindings.body = await bodies.read(given);
    let owner = await attachment.owner();
    for (let attempt = 0; attempt < (isUpload ? 1 : ATTEMPTS); attempt++) {
      if (attempt > 0 || isUpload) owner = await attachment.recheck(owner);
      if (owner.host) return owner.host.backend(request, bindings);
      demandJail(owner, settings);
      try {
        const reply = await forward(owner, bindings);
        // For a caller whom we admitted, a 401 means that a new owner has a new key.
        if (reply.status !== 401 || given.caller.role === "anonymous") return reply;
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
      }
    }
    throw new NearmissError("unavailable", "the process that held the database has ended: try again");
  }

  return (request, bindings) => attachment.host?.backend(request, bindings) ?? relay(request, bindings);
}

/** A server that was not told to run without the jail must not hand its solutions to one that was. */
export function demandJail(owner: Owner, settings: Settings): void {
  if (owner.jailed || settings.noJail) return;
  throw new NearmissError("jail_unavailable", `the process that holds ${settings.home} runs with --no-jail`);
}
