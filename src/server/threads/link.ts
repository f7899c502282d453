import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { type ErrorCode, messageOf, NearmissError } from "../../domain/errors.js";

type Method = (argument: unknown, signal: AbortSignal) => unknown;

type Message =
  | { kind: "call"; id: number; name: string; argument: unknown }
  | { kind: "abort"; id: number }
  | { kind: "result"; id: number; result: unknown }
  | { kind: "error"; id: number; code: ErrorCode; message: string };

/**
 * Calls between two threads, in both directions. A method takes one piece of plain data and, if it wishes, an abort
 * signal. An aborted call still waits for its answer, so the caller knows when the work has really ended.
 */
export class Link<Remote extends object> {
  readonly remote: Remote;
  readonly #port: MessagePort;
  readonly #local: Record<string, Method>;
  readonly #asked = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #answering = new Map<number, AbortController>();
  #lastId = 0;

  constructor(port: MessagePort, local: object) {
    this.#port = port;
    this.#local = local as Record<string, Method>;
    const methodOf = (_: object, name: string) => (argument: unknown, signal?: AbortSignal) =>
      this.#call(name, argument, signal);
    this.remote = new Proxy({}, { get: methodOf }) as Remote;
    port.on("message", (message: Message) => this.#receive(message));
  }

  /** Takes at once the messages that have been sent and not yet heard. */
  catchUp(): void {
    for (let next = receiveMessageOnPort(this.#port); next; next = receiveMessageOnPort(this.#port)) {
      this.#receive(next.message);
    }
  }

  #send(message: Message): void {
    this.#port.postMessage(message);
  }

  async #call(name: string, argument: unknown, signal?: AbortSignal): Promise<unknown> {
    const id = ++this.#lastId;
    const abort = (): void => this.#send({ kind: "abort", id });
    this.#send({ kind: "call", id, name, argument });
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => this.#asked.set(id, { resolve, reject }));
    } finally {
      this.#asked.delete(id);
      signal?.removeEventListener("abort", abort);
    }
  }

  #receive(message: Message): void {
    const { id } = message;
    if (message.kind === "call") void this.#answer(id, message.name, message.argument);
    else if (message.kind === "result") this.#asked.get(id)?.resolve(message.result);
    else if (message.kind === "error") this.#asked.get(id)?.reject(new NearmissError(message.code, message.message));
    else this.#answering.get(id)?.abort(new NearmissError("bad_request", "the client has gone"));
  }

  async #answer(id: number, name: string, argument: unknown): Promise<void> {
    const gone = new AbortController();
    this.#answering.set(id, gone);
    try {
      this.#send({ kind: "result", id, result: await this.#local[name]?.(argument, gone.signal) });
    } catch (error) {
      const code = error instanceof NearmissError ? error.code : "internal";
      this.#send({ kind: "error", id, code, message: messageOf(error) });
    } finally {
      this.#answering.delete(id);
    }
  }
}
