import { rm, writeFile } from "node:fs/promises";
import { fileWriter, ParquetWriter } from "hyparquet-writer";
import { jsonPieces } from "./json-pieces.js";
import { type ColumnType, cellOf, schemaOf, widenFields } from "./parquet-types.js";
import { readJson } from "./read-json.js";
import { invalid, type Row } from "./row.js";

const GROUP_BYTES = 16 * 2 ** 20;
const GROUP_ROWS = 1000;

/** Parquet states its columns before its rows, so the rows are spooled once to learn them. */
export async function writeParquet(rows: AsyncIterable<Row>, path: string, sample: Row = {}): Promise<void> {
  const columns = new Map<string, ColumnType>();
  const spool = `${path}.rows`;
  async function* lines(): AsyncGenerator<string> {
    for await (const row of rows) {
      widenFields(columns, Object.entries(row));
      yield* jsonPieces(row, JSON.stringify);
      yield "\n";
    }
  }
  await writeFile(spool, lines());
  widenFields(columns, Object.entries(sample));

  const schema = [
    { name: "root", num_children: columns.size },
    ...[...columns].flatMap((column) => schemaOf(...column)),
  ];
  const parquet = new ParquetWriter({ writer: fileWriter(path), schema, statistics: false });
  let group: Row[] = [];
  let bytes = 0;
  async function flush(): Promise<void> {
    const columnData = [...columns].map(([name, type]) => ({
      name,
      data: group.map((row) => cellOf(row[name], type)),
    }));
    if (group.length > 0) await parquet.write({ columnData, rowGroupSize: group.length });
    [group, bytes] = [[], 0];
  }
  for await (const line of readJson({ name: "export", path: spool })) {
    if ("error" in line) throw invalid(`${line.place}: ${line.error}`);
    group.push(JSON.parse(line.json));
    bytes += line.json.length;
    if (bytes >= GROUP_BYTES || group.length >= GROUP_ROWS) await flush();
  }
  await flush();
  await parquet.finish();
  await rm(spool);
}
