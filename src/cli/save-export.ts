import { mkdir, open, readdir, rename, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { NearmissError } from "../domain/errors.js";
import { unpackTar } from "../formats/containers/tar.js";
import type { ExportReport } from "../service/export-report.js";
import { withPartialFolder } from "./partial-folder.js";

/** What the folder format writes. A remote server's archive could name any path. */
const FOLDER_ENTRY = /^\w[\w.-]*\/\w[\w.-]*$/;

export function cardPathOf(out: string): string {
  return `${out.replace(/\/+$/, "")}.card.md`;
}

/** Fails before the work is done where the result could not be put in place. */
export async function checkDestination(out: string, isFolder: boolean): Promise<void> {
  const refuse = (why: string): never => {
    throw new NearmissError("bad_request", `${out}: ${why}`);
  };
  if (!(await stat(dirname(resolve(out))).catch(() => undefined))?.isDirectory()) refuse("its folder does not exist");
  await withPartialFolder(out, async () => {});
  if ((await stat(cardPathOf(out)).catch(() => undefined))?.isDirectory()) refuse("a folder has its card's name");
  const found = await stat(out).catch(() => undefined);
  if (!found) return;
  if (!isFolder && !found.isFile()) refuse("it is not a plain file: give a file's name");
  if (isFolder && (!found.isDirectory() || (await readdir(out)).length > 0))
    refuse("it exists: give a new or empty folder");
}

async function saveFile(path: string, body: AsyncIterable<Buffer>, durable: boolean): Promise<void> {
  const file = await open(path, "w");
  try {
    for await (const chunk of body) await file.appendFile(chunk);
    if (durable) await file.sync();
  } finally {
    await file.close();
  }
}

async function saveFolder(path: string, archive: AsyncIterable<Buffer>): Promise<void> {
  for await (const { name, body } of unpackTar(archive)) {
    if (!FOLDER_ENTRY.test(name))
      throw new NearmissError("internal", `the export holds the unsafe path ${JSON.stringify(name)}`);
    await mkdir(dirname(join(path, name)), { recursive: true });
    await saveFile(join(path, name), body, false);
  }
}

/** Unpacks an export's bundle beside `out`, and then renames it, so that it appears whole or not at all. */
export function saveExport(bundle: AsyncIterable<Buffer>, out: string): Promise<ExportReport> {
  return withPartialFolder(out, async (partial) => {
    const [data, card] = [join(partial, "data"), join(partial, "card")];
    let report: ExportReport | undefined;
    for await (const { name, body } of unpackTar(bundle)) {
      if (name === "report.json") report = JSON.parse(await text(body));
      else if (name === "data.tar") await saveFolder(data, body);
      else await saveFile(name === "card.md" ? card : data, body, true);
    }
    if (!report) throw new NearmissError("internal", "the export came without its report");
    await rename(data, out);
    await rename(card, cardPathOf(out));
    return report;
  });
}
