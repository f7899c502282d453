import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { extract, pack } from "tar-stream";

export type TarEntry = { name: string } & ({ text: string } | { path: string });

/** Fixed, so that the same export gives the same bytes. */
const MODIFIED = new Date("2000-01-01T00:00:00Z");

export async function* packTar(entries: AsyncIterable<TarEntry> | TarEntry[]): AsyncGenerator<Buffer> {
  const archive = pack();
  async function fill(): Promise<void> {
    for await (const entry of entries) {
      const bytes = "text" in entry ? Buffer.from(entry.text) : undefined;
      const size = "path" in entry ? (await stat(entry.path)).size : bytes?.length;
      await new Promise<void>((resolve, reject) => {
        const sink = archive.entry({ name: entry.name, size, mtime: MODIFIED }, (error) =>
          error ? reject(error) : resolve(),
        );
        sink.on("error", reject);
        if ("text" in entry) return void sink.end(bytes);
        const source = createReadStream(entry.path).on("error", reject);
        sink.on("close", () => source.destroy());
        source.pipe(sink);
      });
    }
    archive.finalize();
  }
  fill().catch((error: Error) => archive.destroy(error));
  yield* archive as AsyncIterable<Buffer>;
}

/** The files of an archive. Read each to its end before asking for the next. */
export async function* unpackTar(
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<{ name: string; body: AsyncIterable<Buffer> }> {
  const archive = extract();
  Readable.from(chunks, { objectMode: false })
    .on("error", (error) => archive.destroy(error))
    .pipe(archive);
  for await (const entry of archive) yield { name: entry.header.name, body: entry as AsyncIterable<Buffer> };
}
