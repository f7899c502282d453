import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { stringifyJson } from "../../domain/json.js";
import type { Writer } from "../format.js";
import type { Container } from "./container.js";
import { jsonPieces } from "./json-pieces.js";
import { plainJson } from "./plain-json.js";
import type { Row } from "./row.js";
import { packTar, type TarEntry } from "./tar.js";

async function* jsonText(rows: AsyncIterable<Row>, container: Container, writer: Writer): AsyncGenerator<string> {
  const stringify = writer.lossless ? stringifyJson : plainJson;
  let opening = "[\n";
  for await (const row of rows) {
    if (container === "json") yield opening;
    yield* jsonPieces(row, stringify);
    if (container !== "json") yield "\n";
    opening = ",\n";
  }
  if (container === "json") yield "\n]\n";
}

async function* filesOf(rows: AsyncIterable<Row>): AsyncGenerator<TarEntry> {
  for await (const row of rows) {
    for (const [name, text] of Object.entries(row)) yield { name, text: String(text) };
  }
}

export async function writeRows(
  rows: AsyncIterable<Row>,
  path: string,
  container: Container,
  writer: Writer,
): Promise<void> {
  if (container === "parquet") return (await import("./write-parquet.js")).writeParquet(rows, path, writer.sample);
  const file = createWriteStream(path, { highWaterMark: 2 ** 20 });
  if (container === "tar") return pipeline(packTar(filesOf(rows)), file);
  const text = jsonText(rows, container, writer);
  return container === "jsonl.gz" ? pipeline(text, createGzip(), file) : pipeline(text, file);
}
