import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { PACKAGE_MARKS } from "../names.js";
import { invalid, type Source } from "./row.js";

const SHARD = /\.(?:parquet|(?:jsonl|ndjson|json)(?:\.gz)?)$/i;
/** What Hugging Face writes beside a dataset's shards. */
const NOT_ROWS = new Set(["dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"]);

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** What a package holds for people, or for Windows. */
const NOT_TEXT = /\.(?:pdf|png|jpe?g|gif|svg|eps|exe|jar|class|o|pyc|zip)$/i;

interface Found {
  path: string;
  inPackage: boolean;
}

async function* walk(folder: string, within: boolean): AsyncGenerator<Found> {
  const names = (await readdir(folder)).sort(byName);
  const inPackage = within || names.some((name) => PACKAGE_MARKS.has(name));
  for (const name of names) {
    if ((name.startsWith(".") && name !== ".timelimit") || name === "__MACOSX") continue;
    const path = join(folder, name);
    if ((await stat(path)).isDirectory()) yield* walk(path, inPackage);
    else if (inPackage ? !NOT_TEXT.test(name) : SHARD.test(name) && !NOT_ROWS.has(name)) yield { path, inPackage };
  }
}

/**
 * A file as it is, or the data files and packages under a folder, in the order of their names. Among packages, a
 * `.json` file describes the contest or the split and holds no rows, so it is only passed to `onIgnored`.
 */
export async function listSources(path: string, onIgnored?: (path: string) => void): Promise<Source[]> {
  try {
    if (!(await stat(path)).isDirectory()) return [{ name: path, path }];
    const found: Found[] = [];
    // A package is named after its folder, which "." does not tell.
    for await (const file of walk(/^\.\.?$/.test(basename(path)) ? resolve(path) : path, false)) found.push(file);
    const hasPackages = found.some(({ inPackage }) => inPackage);
    const sources: Source[] = [];
    for (const { path: file, inPackage } of found) {
      if (hasPackages && !inPackage && /\.json$/i.test(file)) onIgnored?.(file);
      else sources.push({ name: file, path: file });
    }
    if (sources.length === 0) throw invalid(`${path}: the folder has no JSONL, JSON or Parquet file, and no package`);
    return sources;
  } catch (error) {
    const { code, path: failed = path } = error as NodeJS.ErrnoException;
    if (error instanceof NearmissError) throw error;
    if (code === "ENOENT") throw new NearmissError("not_found", `${failed}: no such file or folder`);
    throw invalid(`${failed}: cannot be read (${code})`);
  }
}
