import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import type { HttpBindings } from "@hono/node-server";
import { NearmissError } from "../domain/errors.js";
import { type ParseOptions, parseJson, VALUE_KEYS } from "../domain/json.js";
import type { Value } from "../domain/value.js";
import type { SharedCounts } from "../sandbox/shared-counts.js";
import type { Bindings } from "./caller.js";

const MB = 1024 * 1024;
/** The bodies of all open requests may add up to this many of the largest. */
const BODIES_AT_ONCE = 4;
/** Bodies up to this size have room beyond that, so large ones cannot keep single solutions out. */
const SMALL_BODY_BYTES = 256 * 1024;
/** A body is given up when, at this many looks in a row, it has grown by no more than this share of its size. */
const STALL = { looks: 5, everyMs: 2000, share: 0.001 };
const DISCARD_MS = 3000;
/** Beside a problem's values, the fields in which trainers send a row's own tests. */
const EXACT_KEYS = [...VALUE_KEYS, "ground_truth", "verification_info", "label", "labels"];

/** A client that sends nothing, or only a trickle, must not keep its room. */
function watchForStall(sizeNow: () => number, onStall: (error: Error) => void): NodeJS.Timeout {
  let [before, slowLooks] = [0, 0];
  return setInterval(() => {
    const size = sizeNow();
    slowLooks = size - before > STALL.share * size ? 0 : slowLooks + 1;
    before = size;
    if (slowLooks < STALL.looks) return;
    const seconds = (STALL.looks * STALL.everyMs) / 1000;
    onStall(new NearmissError("bad_request", `almost none of the body has arrived for ${seconds} seconds`));
  }, STALL.everyMs);
}

/** Reads whole request bodies, within a limit for each and for those of all threads together. */
export class BodyReader {
  readonly #maxBytes: number;
  readonly #counts: SharedCounts;

  constructor(maxMb: number, counts: SharedCounts) {
    this.#maxBytes = maxMb * MB;
    this.#counts = counts;
  }

  async read({ incoming, outgoing }: HttpBindings): Promise<Buffer> {
    const declared = Number(incoming.headers["content-length"] ?? 0);
    this.#check(declared, declared);
    let size = 0;
    const release = (): void => {
      this.#counts.add("bodyBytes", -size);
      size = 0;
    };
    // What is parsed from a body lives until its reply has been made, whether or not the client then reads that.
    outgoing.once("prefinish", release).once("close", release);
    const chunks: Buffer[] = [];
    let watch: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve, reject) => {
      const refuse = (error: unknown): void => {
        incoming.off("data", take);
        chunks.length = 0;
        release();
        reject(error);
      };
      const take = (chunk: Buffer): void => {
        try {
          this.#check(size + chunk.length, chunk.length);
          if (outgoing.closed) return;
          size += chunk.length;
          this.#counts.add("bodyBytes", chunk.length);
          chunks.push(chunk);
        } catch (error) {
          refuse(error);
        }
      };
      incoming.on("data", take).once("end", resolve).once("error", reject);
      watch = watchForStall(() => size, refuse);
    }).finally(() => clearInterval(watch));
    return Buffer.concat(chunks.splice(0));
  }

  async readJson(bindings: Bindings, setAside?: ParseOptions["setAside"]): Promise<Value> {
    const bytes = bindings.body ?? (await this.read(bindings));
    if (bytes.length === 0) return {};
    if (!hasJsonBody(bindings.incoming)) {
      throw new NearmissError("bad_request", 'send the body as JSON, with the header "content-type: application/json"');
    }
    return parseJson(decodeUtf8(bytes), { exactUnder: EXACT_KEYS, setAside });
  }

  #check(total: number, added: number): void {
    if (total > this.#maxBytes) {
      const limit = this.#maxBytes / MB;
      throw new NearmissError("too_large", `the body is over the limit of ${limit} MB (NEARMISS_MAX_BODY_MB)`);
    }
    const room = (BODIES_AT_ONCE + (total <= SMALL_BODY_BYTES ? 1 : 0)) * this.#maxBytes;
    if (this.#counts.total("bodyBytes") + added > room) {
      throw new NearmissError("overloaded", "too many large requests are open: try again shortly");
    }
  }
}

const UTF8 = new TextDecoder("utf-8", { fatal: true });

function decodeUtf8(bytes: Buffer): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new NearmissError("bad_request", "the body is not valid UTF-8");
  }
}

export function hasJsonBody(incoming: IncomingMessage): boolean {
  return /^application\/json\s*(?:;|$)/i.test(incoming.headers["content-type"] ?? "");
}

async function* refuseAnyBytes(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of bytes) {
    if (chunk.length > 0) {
      throw new NearmissError(
        "bad_request",
        'send the upload with the header "content-type: application/octet-stream"',
      );
    }
    yield chunk;
  }
}

/** A streamed body. Under the content types that any web page may send without asking, it must be empty. */
export function uploadOf({ incoming, body }: Bindings): AsyncIterable<Buffer> {
  // A reader that stops early must leave the connection up for its error reply.
  const streamed = { [Symbol.asyncIterator]: () => incoming.iterator({ destroyOnReturn: false }) };
  const bytes = body ? Readable.from(body) : streamed;
  const unasked = /^(?:$|text\/plain|application\/x-www-form-urlencoded)/i.test(incoming.headers["content-type"] ?? "");
  return unasked ? refuseAnyBytes(bytes) : bytes;
}

/** Most clients write their whole body before they read, and would see a broken pipe in place of our refusal. */
export async function discardBody(incoming: IncomingMessage): Promise<void> {
  if (incoming.complete) return;
  await finished(incoming.resume(), { signal: AbortSignal.timeout(DISCARD_MS) }).catch(() => undefined);
}
