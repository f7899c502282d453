import { isUtf8 } from "node:buffer";
import { pipeline, Readable } from "node:stream";
import { CsvError, type Info, parse } from "csv-parse";
import { peek, readUtf8 } from "./decode.js";
import { invalid, MAX_ROW_BYTES, NOT_UTF8, type Source, type SourceRow } from "./row.js";

/** Spreadsheets write any of these, whatever the file's extension. */
const DELIMITERS = [",", ";", "\t"];

/** The rows of a table with a header. Every cell is text, and an empty one is missing. */
export async function* readCsv({ name, path }: Source): AsyncGenerator<SourceRow> {
  const [head, chunks] = await peek(await readUtf8(path), (bytes) => bytes.length >= 2 ** 16);
  const [firstLine = ""] = head
    .toString("utf8", 0, 2 ** 16)
    .trimStart()
    .split(/[\r\n]/, 1);
  const [delimiter] = DELIMITERS.toSorted((a, b) => firstLine.split(b).length - firstLine.split(a).length);
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    encoding: null,
    info: true,
    relax_column_count: true,
    max_record_size: MAX_ROW_BYTES,
  });
  const records = pipeline(Readable.from(chunks, { objectMode: false }), parser, () => {});
  let header: string[] | undefined;
  try {
    for await (const { record, info } of records as AsyncIterable<{ record: Buffer[]; info: Info }>) {
      const place = `${name}, row ${info.records}`;
      const cells = record.map(String);
      if (cells.every((cell) => !cell.trim())) continue;
      if (!record.every((cell) => isUtf8(cell))) yield { place, error: NOT_UTF8 };
      else if (!header) header = checkHeader(cells);
      else if (cells.some((cell, at) => cell && !header?.[at]))
        yield { place, error: "a cell has no name in the header, which must be the first row" };
      else yield { place, row: Object.fromEntries(cells.flatMap((cell, at) => (cell ? [[header?.[at], cell]] : []))) };
    }
  } catch (error) {
    throw error instanceof CsvError
      ? invalid(`line ${error.lines}: broken CSV: ${error.message.split(":")[0]}`)
      : error;
  }
}

/** A data frame leaves the column of its row numbers unnamed. */
function checkHeader(cells: string[]): string[] {
  const names = cells.map((cell, at) => cell.trim() || (at === 0 ? "index" : ""));
  const twice = names.find((name, at) => name && names.indexOf(name) < at);
  if (twice) throw invalid(`the header has the column ${JSON.stringify(twice.slice(0, 60))} twice`);
  return names;
}
