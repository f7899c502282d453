import { type FileHandle, open } from "node:fs/promises";
import { type FileMetaData, parquetMetadataAsync, parquetSchema, type RowGroup, type SchemaTree } from "hyparquet";
import { assembleColumn } from "hyparquet/src/assemble.js";
import { getSchemaPath, isFlatColumn } from "hyparquet/src/schema.js";
import { messageOf, NearmissError } from "../../domain/errors.js";
import { dict, int, type Value } from "../../domain/value.js";
import { ColumnCursor, PARSERS, readBytes } from "./parquet-column.js";
import { invalid, type Row, type Source, type SourceRow } from "./row.js";

function toValue(cell: unknown): Value {
  if (cell === undefined || cell === null) return null;
  if (typeof cell === "bigint") return int(cell);
  if (typeof cell === "number") return Number.isFinite(cell) ? cell : { $float: String(cell) };
  if (typeof cell !== "object") return cell as Value;
  if (cell instanceof Date) return cell.toJSON();
  if (cell instanceof Uint8Array) return { $bytes: Buffer.from(cell).toString("base64") };
  if (Array.isArray(cell)) return cell.map(toValue);
  return dict(Object.entries(cell).map(([key, item]) => [key, toValue(item)]));
}

function takeCells(root: SchemaTree, column: SchemaTree, cursors: ColumnCursor[], rows: number): unknown[] {
  const leaves = cursors.filter(({ path }) => path[0] === column.element.name);
  if (isFlatColumn([root, column])) return leaves[0]?.take(rows).values ?? [];
  const pages: Parameters<typeof assembleColumn>[1] = new Map();
  for (const leaf of leaves) {
    const { values, ...levels } = leaf.take(rows);
    pages.set(leaf.path.join("."), { data: [values], skipped: 0, ...levels });
  }
  return assembleColumn(column, pages, PARSERS, 0, rows);
}

async function* readGroup(file: FileHandle, metadata: FileMetaData, group: RowGroup): AsyncGenerator<Row> {
  const root = parquetSchema(metadata);
  const cursors = group.columns.map(({ meta_data: column }) => {
    if (!column) throw new Error("a column has no metadata");
    return new ColumnCursor(file, column, getSchemaPath(metadata.schema, column.path_in_schema));
  });
  for (let left = Number(group.num_rows); left > 0; ) {
    let rows = left;
    for (const cursor of cursors) rows = Math.min(rows, await cursor.fill());
    if (rows === 0) throw new Error("a column has too few rows");
    const columns = root.children.map((column) => ({
      name: column.element.name,
      cells: takeCells(root, column, cursors, rows),
    }));
    for (let at = 0; at < rows; at++) {
      yield Object.fromEntries(columns.map(({ name, cells }) => [name, toValue(cells[at])]));
    }
    left -= rows;
  }
}

export async function* readParquet({ name, path }: Source): AsyncGenerator<SourceRow> {
  const file = await open(path);
  try {
    const byteLength = (await file.stat()).size;
    const slice = (start: number, end = byteLength): Promise<ArrayBuffer> => readBytes(file, start, end - start);
    const metadata = await parquetMetadataAsync({ byteLength, slice });
    let count = 0;
    for (const group of metadata.row_groups) {
      for await (const row of readGroup(file, metadata, group)) yield { place: `${name}, row ${++count}`, row };
    }
  } catch (error) {
    throw error instanceof NearmissError
      ? error
      : invalid(`the Parquet data is broken or cut off (${messageOf(error)})`);
  } finally {
    await file.close();
  }
}
