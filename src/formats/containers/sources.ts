import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { APPS_FILES } from "./read-apps-folder.js";
import { invalid, type Source } from "./row.js";

const SHARD = /\.(?:parquet|(?:jsonl|ndjson|json)(?:\.gz)?)$/i;
/** What Hugging Face writes beside a dataset's shards. */
const NOT_ROWS = new Set(["dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"]);

const byName = new Intl.Collator("en", { numeric: true }).compare;

async function* walk(folder: string): AsyncGenerator<string> {
  for (const name of (await readdir(folder)).sort(byName)) {
    if (name.startsWith(".") || name === "__MACOSX") continue;
    const path = join(folder, name);
    if ((await stat(path)).isDirectory()) yield* walk(path);
    else if (Object.hasOwn(APPS_FILES, name) || (SHARD.test(name) && !NOT_ROWS.has(name))) yield path;
  }
}

/** A file as it is, or the data files under a folder, in the order of their names. */
export async function listSources(path: string): Promise<Source[]> {
  try {
    if (!(await stat(path)).isDirectory()) return [{ name: path, path }];
    const sources: Source[] = [];
    for await (const file of walk(path)) sources.push({ name: file, path: file });
    if (sources.length === 0) throw invalid(`${path}: the folder has no JSONL, JSON or Parquet file`);
    return sources;
  } catch (error) {
    const { code, path: failed = path } = error as NodeJS.ErrnoException;
    if (error instanceof NearmissError) throw error;
    if (code === "ENOENT") throw new NearmissError("not_found", `${failed}: no such file or folder`);
    throw invalid(`${failed}: cannot be read (${code})`);
  }
}
