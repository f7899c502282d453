/// <reference lib="es2024.arraybuffer" />
import { isUtf8 } from "node:buffer";
import { type Chunks, peek, readUtf8 } from "./decode.js";
import { invalid, MAX_ROW_BYTES, NOT_UTF8, ROW_TOO_LARGE, type Source, type SourceRow } from "./row.js";

type JsonRow = Exclude<SourceRow, { row: unknown }>;

const [LF, CR, SPACE, QUOTE, COMMA, BACKSLASH] = [10, 13, 32, 34, 44, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const BOM = [0xef, 0xbb, 0xbf];
const SNIFF_BYTES = 2 ** 16;
const SMALL_ROW_BYTES = 2 ** 20;

/** Gathers one row's bytes across chunks, and lets go of them once it is too large. */
function rowCollector(name: string): {
  add(bytes: Buffer): void;
  /** True once, when the row passes the limit, so that it is refused before its end is read. */
  overflowed(): boolean;
  take(line: number, item?: number): JsonRow[];
} {
  // Shrinking it frees a large row's bytes at once, where a buffer would wait for the garbage collector.
  const memory = new ArrayBuffer(SMALL_ROW_BYTES, { maxByteLength: MAX_ROW_BYTES });
  let size = 0;
  let refused = false;
  return {
    add(bytes) {
      size += bytes.length;
      if (size > MAX_ROW_BYTES) return;
      if (size > memory.byteLength) memory.resize(size);
      new Uint8Array(memory).set(bytes, size - bytes.length);
    },
    overflowed() {
      if (refused || size <= MAX_ROW_BYTES) return false;
      refused = true;
      return true;
    },
    take(line, item) {
      const bytes = Buffer.from(memory, 0, size > MAX_ROW_BYTES ? 0 : size);
      // Also drops a BOM, which joined files have in the middle.
      const json = isUtf8(bytes) ? bytes.toString().trim() : undefined;
      const unreported = this.overflowed();
      [size, refused] = [0, false];
      memory.resize(SMALL_ROW_BYTES);
      const place = `${name}, line ${line}${item ? `, item ${item}` : ""}`;
      if (unreported) return [{ place, error: ROW_TOO_LARGE }];
      if (json === undefined) return [{ place, error: NOT_UTF8 }];
      return json ? [{ place, json }] : [];
    },
  };
}

/** A row a line, so that a broken row costs only itself. */
async function* splitLines(chunks: Chunks, name: string, lineEnd: number): AsyncGenerator<JsonRow> {
  const row = rowCollector(name);
  let line = 1;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(lineEnd); end >= 0; end = chunk.indexOf(lineEnd, start)) {
      row.add(chunk.subarray(start, end));
      yield* row.take(line++);
      start = end + 1;
    }
    row.add(chunk.subarray(start));
    if (row.overflowed()) yield { place: `${name}, line ${line}`, error: ROW_TOO_LARGE };
  }
  yield* row.take(line);
}

/** The objects of a JSON array, or pretty-printed objects one after another, found by counting brackets. */
async function* splitObjects(chunks: Chunks, name: string, lineEnd: number): AsyncGenerator<JsonRow> {
  const row = rowCollector(name);
  let [line, firstLine, item, depth] = [1, 1, 0, 0];
  let [inList, inString, escaped] = [false, false, false];

  function betweenRows(byte: number): void {
    if (byte === OPEN_OBJECT) [depth, firstLine, item] = [1, line, item + 1];
    else if (byte === (inList ? CLOSE_LIST : OPEN_LIST)) inList = !inList;
    else if (byte > SPACE && byte !== COMMA && !BOM.includes(byte)) {
      throw invalid(`line ${line}: expected a row (a JSON object), found ${JSON.stringify(String.fromCharCode(byte))}`);
    }
  }

  /** Reads on from `start`, and stops just after a row opens or closes. */
  function scan(chunk: Buffer, start: number): number {
    for (let at = start; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (byte === lineEnd) {
        if (inString) throw invalid(`line ${line}: broken JSON: a string does not end on its line`);
        line++;
      } else if (inString) {
        inString = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
      } else if (depth === 0) {
        betweenRows(byte);
        if (depth > 0) return at + 1;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
      else if ((byte === CLOSE_OBJECT || byte === CLOSE_LIST) && --depth === 0) return at + 1;
    }
    return chunk.length;
  }

  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const wasInRow = depth > 0;
      const end = scan(chunk, start);
      if (wasInRow || depth > 0) row.add(chunk.subarray(wasInRow ? start : end - 1, end));
      if (wasInRow && depth === 0) yield* row.take(firstLine, inList ? item : undefined);
      start = end;
    }
    if (row.overflowed()) yield { place: `${name}, line ${firstLine}`, error: ROW_TOO_LARGE };
  }
  if (depth > 0) throw invalid(`line ${firstLine}: broken JSON: the file ends inside this row`);
  if (inList) throw invalid(`line ${line}: broken JSON: the file ends before its list is closed`);
}

/** Whether rows span lines or share them. In JSONL the second line starts a row too, even if the first is broken. */
function needsBrackets(start: string): boolean {
  const [first = "", ...others] = start.split(/[\r\n]+/, 50).map((line) => line.trimEnd());
  const second = others.find(Boolean);
  if (first.startsWith("[")) return true;
  if (!first.startsWith("{") || !second) return false;
  return first.endsWith("},") || (!first.endsWith("}") && !second.startsWith("{"));
}

/** The rows of JSONL, of a JSON array, or of pretty-printed objects; plain or gzipped. */
export async function* readJson({ name, path }: Source): AsyncGenerator<JsonRow> {
  const [head, chunks] = await peek(await readUtf8(path), (bytes) => bytes.length >= SNIFF_BYTES);
  const lineEnd = head.subarray(0, -1).includes(CR) && !head.includes(LF) ? CR : LF;
  const split = needsBrackets(head.toString("utf8", 0, SNIFF_BYTES).trimStart()) ? splitObjects : splitLines;
  yield* split(chunks, name, lineEnd);
}
