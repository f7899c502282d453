import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { request as httpsRequest } from "node:https";
import { Readable } from "node:stream";
import type { SocketAddress } from "./private-socket.js";

export type Target = SocketAddress | { url: URL; key?: string };

export interface Outgoing {
  method: string;
  /** With its query. */
  path: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer | AsyncIterable<string | Uint8Array>;
  signal?: AbortSignal;
}

/** The server could not be reached, or went away half-way. */
export class ConnectionLost extends Error {}

/** One request on a connection of its own. Unlike `fetch`, it reaches socket files and never times out a long batch. */
export function sendRequest(
  target: Target,
  { method, path, headers, body, signal }: Outgoing,
): Promise<IncomingMessage> {
  const options = {
    method,
    signal,
    agent: false,
    headers: { ...headers, ...(target.key && { authorization: `Bearer ${target.key}` }) },
  };
  const request =
    "socketPath" in target
      ? httpRequest({ ...options, socketPath: target.socketPath, path })
      : (target.url.protocol === "https:" ? httpsRequest : httpRequest)(target.url, {
          ...options,
          path: target.url.pathname.replace(/\/$/, "") + path,
        });
  return new Promise((resolve, reject) => {
    request.once("response", resolve).on("error", (error: NodeJS.ErrnoException) => {
      reject(signal?.aborted ? signal.reason : new ConnectionLost(error.message || error.code));
    });
    if (typeof body !== "object" || Buffer.isBuffer(body)) return void request.end(body);
    const source = Readable.from(body, { objectMode: false }).once("error", (error) => {
      reject(error);
      request.destroy();
    });
    source.pipe(request).once("close", () => source.destroy());
  });
}

/** A reply's body, which throws `ConnectionLost` if it is cut. */
export async function* bodyOf(reply: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* reply;
  } catch {
    throw new ConnectionLost("the reply was cut off");
  }
}
