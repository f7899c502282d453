import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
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
  ["\xff\xff\xff\xff", "it is an Arrow file: save it as Parquet or JSONL"],
  ["\xff\xfe\0\0", "it is UTF-32: save it as UTF-8"],
  ["\0\0\xfe\xff", "it is UTF-32: save it as UTF-8"],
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
      throw invalid("it starts as UTF-16 but is broken or cut off: save it as UTF-8");
    }
  }
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}

/** A text file as UTF-8, whether it was saved as that or as UTF-16, plain or gzipped. */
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
  if (start.startsWith("\xff\xfe") || (head[0] !== 0 && head[1] === 0)) return transcode(chunks, "utf-16le");
  if (start.startsWith("\xfe\xff") || (head[0] === 0 && head[1] !== 0)) return transcode(chunks, "utf-16be");
  return chunks;
}

/** A whole file that is part of one row. */
export async function readText(path: string): Promise<string> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of await readUtf8(path)) {
    size += chunk.length;
    if (size > MAX_ROW_BYTES) throw invalid(ROW_TOO_LARGE);
    parts.push(chunk);
  }
  const bytes = Buffer.concat(parts);
  if (!isUtf8(bytes)) throw invalid(NOT_UTF8);
  return bytes.toString().replace(/^\ufeff/, "");
}
