import type { FileHandle } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import type { ColumnMetaData, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getMaxDefinitionLevel, isFlatColumn } from "hyparquet/src/schema.js";
import { compressors } from "hyparquet-compressors";
import { invalid, megabytes } from "./row.js";

// hyparquet decodes a whole row group at once, and pyarrow puts a million rows in one. So pages are read one by one.

type Decoder = Parameters<typeof readPage>[2];
type Header = ReturnType<typeof parquetHeader>;

const MAX_PAGE_BYTES = 2 ** 30;

/** Unlike the default, it keeps a leading BOM. */
function text(bytes: Uint8Array): string {
  return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}

/** JSON stays text, so that its integers keep their digits. */
export const PARSERS = { ...DEFAULT_PARSERS, stringFromBytes: text, jsonFromBytes: text };

const CODECS = {
  ...compressors,
  GZIP: (input: Uint8Array, length: number) => gunzipSync(input, { maxOutputLength: Math.max(length, 1) }),
};

export async function readBytes(file: FileHandle, start: number, length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  const { bytesRead } = await file.read(bytes, 0, length, start);
  if (bytesRead < length) throw new Error("the file is cut off");
  return bytes.buffer;
}

/** Whole rows of one leaf column, in Parquet's shredded form. */
export interface Shreds {
  values: unknown[];
  definitionLevels: Uint8Array;
  repetitionLevels: Uint8Array;
}

/** Reads one leaf column of one row group, holding little more than a page. */
export class ColumnCursor {
  readonly path: string[];
  readonly #file: FileHandle;
  readonly #decoder: Decoder;
  readonly #maxLevel: number;
  readonly #end: number;
  #offset: number;
  #dictionary: Parameters<typeof readPage>[3];
  #held: Shreds = { values: [], definitionLevels: new Uint8Array(), repetitionLevels: new Uint8Array() };
  #rowsBegun = 0;

  constructor(file: FileHandle, column: ColumnMetaData, schemaPath: SchemaTree[]) {
    const { element } = schemaPath.at(-1) as SchemaTree;
    this.path = column.path_in_schema;
    this.#file = file;
    this.#decoder = { ...column, pathInSchema: this.path, element, schemaPath, parsers: PARSERS, compressors: CODECS };
    this.#maxLevel = getMaxDefinitionLevel(schemaPath);
    this.#offset = Number(column.dictionary_page_offset || column.data_page_offset);
    this.#end = this.#offset + Number(column.total_compressed_size);
  }

  /** Reads on until a whole row is held, and says how many are. The last one begun may go on in the next page. */
  async fill(): Promise<number> {
    while (this.#rowsBegun < 2 && this.#offset < this.#end) await this.#readPage();
    return this.#offset < this.#end ? this.#rowsBegun - 1 : this.#rowsBegun;
  }

  take(rows: number): Shreds {
    const { values, definitionLevels, repetitionLevels } = this.#held;
    let [end, defined] = [0, 0];
    for (let begun = 0; end < repetitionLevels.length; end++) {
      if (repetitionLevels[end] === 0 && ++begun > rows) break;
      if (definitionLevels[end] === this.#maxLevel) defined++;
    }
    this.#rowsBegun -= rows;
    this.#held.definitionLevels = definitionLevels.subarray(end);
    this.#held.repetitionLevels = repetitionLevels.subarray(end);
    return {
      values: values.splice(0, defined),
      definitionLevels: definitionLevels.subarray(0, end),
      repetitionLevels: repetitionLevels.subarray(0, end),
    };
  }

  /** A header does not state its own length, and its statistics may hold long values. */
  async #readHeader(): Promise<Header> {
    for (let length = 2 ** 14; ; length *= 8) {
      const size = Math.min(length, this.#end - this.#offset);
      const reader = { view: new DataView(await readBytes(this.#file, this.#offset, size)), offset: 0 };
      const last = size < length || length > 2 ** 26;
      try {
        const header = parquetHeader(reader);
        if (reader.offset >= size && !last) continue;
        this.#offset += reader.offset;
        return header;
      } catch (error) {
        if (last) throw error;
      }
    }
  }

  async #readPage(): Promise<void> {
    const header = await this.#readHeader();
    const size = Math.max(header.uncompressed_page_size, header.compressed_page_size);
    if (size > MAX_PAGE_BYTES) {
      const advice = "write the file with smaller row groups";
      throw invalid(`a page of ${this.path[0]} is over the limit of ${megabytes(MAX_PAGE_BYTES)}: ${advice}`);
    }
    const view = new DataView(await readBytes(this.#file, this.#offset, header.compressed_page_size));
    this.#offset += header.compressed_page_size;
    const page = readPage({ view, offset: 0 }, header, this.#decoder, this.#dictionary, 0);
    if (header.type === "DICTIONARY_PAGE") {
      this.#dictionary = convert(page.data ?? [], this.#decoder);
      return;
    }
    const values: unknown[] = Array.from(page.data ?? []);
    // A flat column comes with its nulls in place, and levels that would all be alike may be left out.
    const hasLevels = !isFlatColumn(this.#decoder.schemaPath) && page.definitionLevels?.length;
    const definitions = hasLevels ? page.definitionLevels : undefined;
    const count = definitions?.length ?? values.length;
    const repetitions = page.repetitionLevels?.length ? Uint8Array.from(page.repetitionLevels) : new Uint8Array(count);
    const held = this.#held;
    this.#held = {
      values: held.values.concat(values),
      definitionLevels: Buffer.concat([
        held.definitionLevels,
        definitions ? Uint8Array.from(definitions) : new Uint8Array(count).fill(this.#maxLevel),
      ]),
      repetitionLevels: Buffer.concat([held.repetitionLevels, repetitions]),
    };
    for (const level of repetitions) if (level === 0) this.#rowsBegun++;
  }
}
