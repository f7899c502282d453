import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, ListenOptions } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import type { Logger } from "pino";
import { NearmissError } from "../domain/errors.js";
import type { Backend, Caller } from "./caller.js";
import { requestIdOf } from "./guard.js";
import { errorReply } from "./replies.js";
import { discardBody } from "./request-body.js";

export interface ListenerOptions {
  /** Or the handle of a socket that already listens. */
  address: ListenOptions | { handle: object };
  /** Says who is calling, or throws a refusal. */
  identify(incoming: IncomingMessage, requestId: string): Caller;
  backend: Backend;
  /** Gets a line for each request. */
  log?: Logger;
}

export interface Listener {
  address: AddressInfo | string | null;
  /** Of the listening socket. */
  descriptor: number;
  /** How many requests are being answered. */
  open(): number;
  /** Takes no more requests, and resolves when the open ones have ended or `deadline` has cut them off. */
  drain(deadline: AbortSignal): Promise<void>;
}

/** Longer than the idle time of common clients and load balancers, so that they close first. */
const KEEP_ALIVE_MS = 120_000;
/** A training step opens thousands of connections at once. */
const BACKLOG = 4096;
/** An import may upload for an hour, so a request has no time limit; TCP probes find the clients that have vanished. */
const SERVER_OPTIONS = { requestTimeout: 0, headersTimeout: 60_000, keepAlive: true, keepAliveInitialDelay: 30_000 };
const PROBES = new Set(["/healthz", "/metrics"]);

function logRequest(log: Logger, { incoming, outgoing }: HttpBindings, requestId: string): void {
  const start = performance.now();
  outgoing.once("close", () => {
    // The query is never logged: it may hold a token. So may a path where `&` was typed for `?`.
    const path = incoming.url?.split(/[?&]|token=/, 1)[0] ?? "";
    const status = outgoing.writableFinished ? outgoing.statusCode : 499;
    const entry = { request_id: requestId, method: incoming.method, path, status };
    log[status === 200 && PROBES.has(path) ? "debug" : "info"](
      { ...entry, ms: Math.round(performance.now() - start) },
      "request",
    );
  });
}

/** An HTTP server on a port or a socket file. */
export async function listen({ address, identify, backend, log }: ListenerOptions): Promise<Listener> {
  const open = new Set<ServerResponse>();
  /** Event streams have no end to wait for, and their clients connect again. */
  const streams = new WeakSet<ServerResponse>();
  let draining = false;

  async function answer(request: Request, bindings: HttpBindings): Promise<Response> {
    const { incoming, outgoing } = bindings;
    const requestId = requestIdOf(incoming.headers);
    outgoing.setHeader("x-request-id", requestId).setHeader("x-content-type-options", "nosniff");
    if (log) logRequest(log, bindings, requestId);
    let reply: Response;
    try {
      reply = await backend(request, { incoming, outgoing, caller: identify(incoming, requestId) });
    } catch (error) {
      reply = errorReply(error);
    }
    if (reply.status >= 400) await discardBody(incoming);
    if (reply.headers.get("content-type") === "text/event-stream") {
      streams.add(outgoing);
      if (draining) outgoing.destroy();
    }
    if (draining && !outgoing.headersSent) outgoing.setHeader("connection", "close");
    return reply;
  }

  const handle = getRequestListener((request, bindings) => answer(request, bindings as HttpBindings), {
    errorHandler: () => errorReply(new NearmissError("bad_request", "the request's URL or Host is malformed")),
  });
  const server = createServer(SERVER_OPTIONS, (incoming, outgoing) => {
    open.add(outgoing);
    outgoing.once("close", () => {
      open.delete(outgoing);
      if (draining && open.size === 0) server.closeAllConnections();
    });
    void handle(incoming, outgoing);
  });
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  if ("handle" in address) server.listen(address.handle, BACKLOG);
  else server.listen({ ...address, backlog: BACKLOG });
  await once(server, "listening");

  return {
    address: server.address(),
    descriptor: (server as unknown as { _handle: { fd: number } })._handle.fd,
    open: () => open.size,
    async drain(deadline) {
      draining = true;
      const closed = new Promise((resolve) => server.close(resolve));
      for (const outgoing of open) if (streams.has(outgoing)) outgoing.destroy();
      const cut = (): void => server.closeAllConnections();
      deadline.addEventListener("abort", cut);
      if (deadline.aborted || open.size === 0) cut();
      await closed;
      deadline.removeEventListener("abort", cut);
    },
  };
}
