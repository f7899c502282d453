import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { invalid, MAX_ROW_BYTES, NOT_UTF8, ROW_TOO_LARGE } from "./row.js";

export type Chunks = AsyncIterable<Buffer>;

const CHUNK_BYTES = 2 ** 20;

/** Files that people bring by mistake, by their first bytes read as Latin-1. */
const UNREADABLE: [start: string, advice: string][] = [
  ["\x28\xb5\x2f\xfd", "it is compressed with zstd: unpack it first"],
  ["BZh", "it is compressed with bzip2: unpack it first"],
  ["\xfd7zXZ", "it is compressed with xz: unpack it first"],
  ["PK\x03\x04", "it is a zip archive: unpack it first"],
  ["PAR1", "it is Parquet inside gzip: unpack it first"],
  ["ARROW1", "it is an Arrow file: save it as Parquet or JSONL"],
  ["{\0", NOT_UTF8],
  ["[\0", NOT_UTF8],
  ["\0", NOT_UTF8],
  ["\xff\xff\xff\xff", "it is an Arrow file: save it as Parquet or JSONL"],
  ["version https://git-lfs", "it is a Git LFS pointer, not the data: run git lfs pull"],
];

/** Reads until `enough` holds or the stream ends, and gives those bytes with the whole stream. */
export async function peek(chunks: Chunks, enough: (head: Buffer) => boolean): Promise<[Buffer, Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (!enough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return [head, whole()];
}

async function* gunzip(chunks: Chunks): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(Readable.from(chunks, { objectMode: false }), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith("Z_") ? invalid(`the gzip data is broken or cut off (${message})`) : error;
  }
}

async function* transcode(chunks: Chunks, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  function decode(chunk?: Buffer): Buffer {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw invalid(`it is marked as ${encoding.toUpperCase()}, but is broken or cut off: save it as UTF-8`);
    }
  }
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}

/** A text file as UTF-8, plain or gzipped. It is taken to be that unless a byte-order mark says otherwise. */
export async function readUtf8(path: string): Promise<Chunks> {
  const enough = (bytes: Buffer): boolean => bytes.length >= 512;
  let [head, chunks] = await peek(createReadStream(path, { highWaterMark: CHUNK_BYTES }), enough);
  if (head[0] === 0x1f && head[1] === 0x8b) [head, chunks] = await peek(gunzip(chunks), enough);

  const start = head.toString("latin1", 0, 512);
  const advice = start.startsWith("ustar", 257)
    ? "it is a tar archive: unpack it first"
    : UNREADABLE.find(([mark]) => start.startsWith(mark))?.[1];
  if (advice) {
    for await (const _ of chunks) break; // Closes the file.
    throw invalid(advice);
  }
  // Without a mark the bytes pass unchecked, so that a bad one costs only its row.
  const encoding = getBOMEncoding(head);
  return encoding ? transcode(chunks, encoding) : chunks;
}

/** A whole file that is part of one problem. */
export async function readText(path: string, fatal = true): Promise<string> {
  if ((await stat(path)).size > MAX_ROW_BYTES) throw invalid(ROW_TOO_LARGE);
  const bytes = await readFile(path);
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal }).decode(bytes);
  } catch {
    throw invalid(NOT_UTF8);
  }
}
