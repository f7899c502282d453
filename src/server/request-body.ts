import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import type { HttpBindings } from "@hono/node-server";
import { NearmissError } from "../domain/errors.js";
import { parseJson, VALUE_KEYS } from "../domain/json.js";
import type { Value } from "../domain/value.js";
import type { Bindings } from "./caller.js";

const MB = 1024 * 1024;
/** The bodies of all open requests may add up to this many of the largest. */
const BODIES_AT_ONCE = 4;
const DISCARD_MS = 3000;
/** Beside a problem's values, the fields in which trainers send a row's own tests. */
const EXACT_KEYS = [...VALUE_KEYS, "ground_truth", "verification_info", "label", "labels"];

/** Reads whole request bodies, within a limit for each and for all together. */
export class BodyReader {
  readonly #maxBytes: number;
  #held = 0;

  constructor(maxMb: number) {
    this.#maxBytes = maxMb * MB;
  }

  async read({ incoming, outgoing }: HttpBindings): Promise<Buffer> {
    const declared = Number(incoming.headers["content-length"] ?? 0);
    this.#check(declared, declared);
    let size = 0;
    // What is parsed from a body lives until the reply has gone.
    outgoing.once("close", () => {
      this.#held -= size;
    });
    const chunks: Buffer[] = [];
    await new Promise<void>((resolve, reject) => {
      const take = (chunk: Buffer): void => {
        try {
          this.#check(size + chunk.length, chunk.length);
          if (outgoing.closed) return;
          size += chunk.length;
          this.#held += chunk.length;
          chunks.push(chunk);
        } catch (error) {
          incoming.off("data", take);
          reject(error);
        }
      };
      incoming.on("data", take).once("end", resolve).once("error", reject);
    });
    return Buffer.concat(chunks.splice(0));
  }

  async readJson(bindings: Bindings): Promise<Value> {
    const bytes = bindings.body ?? (await this.read(bindings));
    if (bytes.length === 0) return {};
    if (!hasJsonBody(bindings.incoming)) {
      throw new NearmissError("bad_request", 'send the body as JSON, with the header "content-type: application/json"');
    }
    return parseJson(decodeUtf8(bytes), { exactUnder: EXACT_KEYS });
  }

  #check(total: number, added: number): void {
    if (total > this.#maxBytes) {
      const limit = this.#maxBytes / MB;
      throw new NearmissError("too_large", `the body is over the limit of ${limit} MB (NEARMISS_MAX_BODY_MB)`);
    }
    if (this.#held + added > BODIES_AT_ONCE * this.#maxBytes) {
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

/** A streamed body. The content types that any web page may send without asking are refused. */
export function uploadOf({ incoming, body }: Bindings): AsyncIterable<Buffer> {
  if (/^(?:$|text\/plain|application\/x-www-form-urlencoded)/i.test(incoming.headers["content-type"] ?? "")) {
    throw new NearmissError("bad_request", 'send the upload with the header "content-type: application/octet-stream"');
  }
  if (body) return Readable.from(body);
  // A reader that stops early must leave the connection up for its error reply.
  return { [Symbol.asyncIterator]: () => incoming.iterator({ destroyOnReturn: false }) };
}

/** Most clients write their whole body before they read, and would see a broken pipe in place of our refusal. */
export async function discardBody(incoming: IncomingMessage): Promise<void> {
  if (incoming.complete) return;
  await finished(incoming.resume(), { signal: AbortSignal.timeout(DISCARD_MS) }).catch(() => undefined);
}
