import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { FormData } from "undici";
import { ERROR_STATUS, type ErrorCode, NearmissError } from "../domain/errors.js";
import { parseJson, stringifyJson, VALUE_KEYS } from "../domain/json.js";
import { ConnectionLost, callTarget, type Reply, type Target } from "../server/target.js";

export type { Reply };

export type Query = Record<string, string | string[] | number | boolean | undefined>;

export interface Call {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Query;
  json?: unknown;
  /** Opens the bytes to upload. It is called again if the request must be sent again. */
  upload?: () => AsyncIterable<string | Uint8Array> | FormData;
}

/** Where requests go. */
export interface Connection {
  target(): Promise<Target>;
  /** Resolves once another try is worth making, or throws. `answered` says whether any request has had a reply. */
  recover(cause: ConnectionLost, answered: boolean): Promise<void>;
  /** Whether the app runs inside this process, so that its work stops when the command does. */
  inProcess(): boolean;
}

const ATTEMPTS = 10;
const REWATCH_MS = 100;

/** A path with its parameters percent-encoded: path`/datasets/${name}/problems/${id}`. */
export function path(parts: TemplateStringsArray, ...parameters: (string | number)[]): string {
  // However they are encoded, these would lead to another route.
  const unusable = parameters.find((parameter) => /^\.{0,2}$/.test(String(parameter)));
  if (unusable !== undefined) throw new NearmissError("bad_request", `"${unusable}" cannot be a name or an id`);
  return String.raw({ raw: parts }, ...parameters.map(encodeURIComponent));
}

function parseReply<Data>(json: string): Data {
  return parseJson(json, { exactUnder: VALUE_KEYS }) as Data;
}

export async function readJson<Data>(reply: Reply): Promise<Data> {
  return parseReply(await text(reply.body));
}

/** The lines of a streamed reply, as they come. */
export async function* readLines(reply: Reply): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of reply.body) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
  if (rest) yield rest;
}

function errorOf(body: string, status?: number): NearmissError {
  try {
    const { code, message } = JSON.parse(body).error as { code: string; message: string };
    return new NearmissError(code in ERROR_STATUS ? (code as ErrorCode) : "internal", message);
  } catch {
    return new NearmissError("unavailable", `the server answered ${status}, and not as nearmiss does`);
  }
}

/** Whether the stream came to its end, and was not cut. */
async function readEvents<Event>(reply: Reply, onEvent: (event: Event) => void): Promise<boolean> {
  let name = "";
  try {
    for await (const line of readLines(reply)) {
      if (line.startsWith("event: ")) name = line.slice("event: ".length);
      if (!line.startsWith("data: ")) continue;
      const data = line.slice("data: ".length);
      if (name === "end") return true;
      if (name === "error") throw errorOf(data);
      onEvent(parseReply(data));
    }
  } catch (error) {
    if (!(error instanceof ConnectionLost)) throw error;
  }
  return false;
}

/** The HTTP API, as commands use it. An error reply is thrown as a `NearmissError`; overload is waited out. */
export class Client {
  /** Aborts on Ctrl-C. */
  readonly signal: AbortSignal;
  readonly #connection: Connection;
  #answered = false;

  constructor(connection: Connection, signal: AbortSignal) {
    this.#connection = connection;
    this.signal = signal;
  }

  get inProcess(): boolean {
    return this.#connection.inProcess();
  }

  get<Data>(path: string, query?: Query): Promise<Data> {
    return this.send({ method: "GET", path, query }, readJson<Data>);
  }

  post<Data>(path: string, json: unknown = {}, query?: Query): Promise<Data> {
    return this.send({ method: "POST", path, query, json }, readJson<Data>);
  }

  delete<Data>(path: string, query?: Query): Promise<Data> {
    return this.send({ method: "DELETE", path, query }, readJson<Data>);
  }

  /** Follows server-sent events to their end, connecting again whenever they are cut. */
  async watch<Event>(path: string, onEvent: (event: Event) => void, query?: Query): Promise<void> {
    while (!(await this.send({ method: "GET", path, query }, (reply) => readEvents(reply, onEvent)))) {
      await sleep(REWATCH_MS, undefined, { signal: this.signal });
    }
  }

  /**
   * Sends any request and reads its reply. If the process that answers ends half-way, both start again, so the
   * request must be safe to repeat and `read` must begin afresh.
   */
  async send<Result>(call: Call, read: (reply: Reply) => Promise<Result>): Promise<Result> {
    for (let losses = 0; ; ) {
      try {
        const reply = await this.#open(call);
        this.#answered = true;
        if (reply.statusCode < 300) return await read(reply);
        const error = errorOf(await text(reply.body), reply.statusCode);
        if (error.code !== "overloaded") throw error;
        await sleep(1000 * (Number(reply.headers["retry-after"]) || 1), undefined, { signal: this.signal });
      } catch (error) {
        this.signal.throwIfAborted();
        if (!(error instanceof ConnectionLost)) throw error;
        if (++losses === ATTEMPTS) throw new NearmissError("unavailable", `the server has gone: ${error.message}`);
        await this.#connection.recover(error, this.#answered);
      }
    }
  }

  async #open({ method, path, query = {}, json, upload }: Call): Promise<Reply> {
    const search = new URLSearchParams();
    for (const [name, values = []] of Object.entries(query)) {
      for (const value of [values].flat()) search.append(name, String(value));
    }
    const body = upload?.() ?? (json === undefined ? undefined : stringifyJson(json));
    const type = upload ? "application/octet-stream" : "application/json";
    const target = await this.#connection.target();
    const reply = await callTarget(target, {
      method,
      path: search.size > 0 ? `${path}?${search}` : path,
      headers: body instanceof FormData ? {} : { "content-type": type },
      body,
      signal: this.signal,
    });
    if (reply.statusCode !== 401 || !("socketPath" in target)) return reply;
    await text(reply.body);
    throw new ConnectionLost("another process now holds the database");
  }
}
