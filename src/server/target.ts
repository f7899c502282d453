import { Client, type Dispatcher } from "undici";
import { messageOf, NearmissError } from "../domain/errors.js";
import type { SocketAddress } from "./private-socket.js";

export type Target = SocketAddress | { url: URL; key?: string };

export interface Outgoing extends Pick<Dispatcher.RequestOptions, "path"> {
  method: string;
  signal?: AbortSignal;
  headers?: Record<string, string>;
  body?: Dispatcher.RequestOptions["body"] | AsyncIterable<string | Uint8Array>;
}

export interface Reply extends Pick<Dispatcher.ResponseData, "statusCode" | "headers"> {
  body: AsyncIterable<Buffer>;
}

/** The server could not be reached, or went away half-way. */
export class ConnectionLost extends Error {}

async function* untilCut(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* body;
  } catch {
    throw new ConnectionLost("the reply was cut off");
  }
}

/** One request on a connection of its own. It has no time-out, since a batch may take any time. */
export async function callTarget(target: Target, { path, headers, ...rest }: Outgoing): Promise<Reply> {
  const url = "url" in target ? target.url : new URL("http://localhost");
  const socketPath = "socketPath" in target ? target.socketPath : undefined;
  const client = new Client(url.origin, { socketPath, pipelining: 0, headersTimeout: 0, bodyTimeout: 0 });
  try {
    const reply = await client.request({
      ...rest,
      path: url.pathname.replace(/\/$/, "") + path,
      headers: { ...headers, ...(target.key && { authorization: `Bearer ${target.key}` }) },
    } as Dispatcher.RequestOptions);
    return { ...reply, body: untilCut(reply.body) };
  } catch (error) {
    // These come from the body that was being sent, and another try would meet them again.
    const isOurs = error instanceof NearmissError || (error as NodeJS.ErrnoException).syscall === "open";
    if (isOurs || rest.signal?.aborted) throw error;
    throw new ConnectionLost(messageOf(error instanceof AggregateError ? error.errors[0] : error));
  } finally {
    void client.close();
  }
}
