import { type Query, withQuery } from "./address.js";
import { readToken } from "./token.js";

export class ApiError extends Error {
  /** 0 where the server did not answer. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The token goes in a header and never in an address, so downloads and event streams come this way too. */
export async function send(address: string, init: RequestInit = {}, token = readToken()): Promise<Response> {
  const headers = new Headers(init.headers);
  if (token) headers.set("authorization", `Bearer ${token}`);
  const reply = await fetch(`.${address}`, { ...init, headers }).catch(() => {
    throw new ApiError(0, "the server does not answer. Is nearmiss serve still running?");
  });
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => undefined);
  throw new ApiError(reply.status, body?.error?.message ?? `the server answered ${reply.status}`);
}

export async function get<Reply>(address: string, query?: Query): Promise<Reply> {
  return (await send(withQuery(address, query))).json();
}

export async function post<Reply>(address: string, body: unknown = {}): Promise<Reply> {
  const headers = { "content-type": "application/json" };
  return (await send(address, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** The parts of a streamed reply, as they arrive. */
async function* readParts(reply: Response, separator: string): AsyncGenerator<string> {
  const reader = reply.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    const parts = (rest + next.value).split(separator);
    rest = parts.pop() ?? "";
    yield* parts;
  }
}

/** The events of a reply in JSON lines. One that is an error is thrown. */
export async function* readLines<Event>(reply: Response): AsyncGenerator<Event> {
  for await (const line of readParts(reply, "\n")) {
    const event = JSON.parse(line);
    if (event.error) throw new Error(event.error.message);
    yield event;
  }
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export interface Watcher<Event> {
  signal: AbortSignal;
  onEvent(event: Event): void;
  onTrouble(error: unknown): void;
}

/** Follows server-sent events to their end, and connects again where the stream is cut. */
export async function watch<Event>(address: string, { signal, onEvent, onTrouble }: Watcher<Event>): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const frame of readParts(await send(address, { signal }), "\n\n")) {
        const [, kind, data] = /^(?:event: (\w+)\n)?data: (.*)$/s.exec(frame) ?? [];
        if (kind === "end") return;
        if (kind === "error") throw new Error(JSON.parse(data ?? "").error.message);
        if (data) onEvent(JSON.parse(data));
      }
    } catch (error) {
      if (signal.aborted) return;
      onTrouble(error);
      if (error instanceof ApiError && [401, 403, 404].includes(error.status)) return;
    }
    await pause(2000);
  }
}
