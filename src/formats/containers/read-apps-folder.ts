import { posix } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { parseJson } from "../../domain/json.js";
import { view } from "../../domain/value.js";
import { readText } from "./decode.js";
import type { Row, Source, SourceRow } from "./row.js";

/** The files of one problem in APPS's own release, and the column that each stands for. */
export const APPS_FILES: Record<string, string> = {
  "question.txt": "question",
  "input_output.json": "input_output",
  "solutions.json": "solutions",
  "starter_code.py": "starter_code",
  "metadata.json": "metadata",
};

export interface AppsFolder {
  name: string;
  id: string;
  files: Source[];
}

/** Gathers the files that lie beside a `question.txt` into problems. */
export function groupAppsFolders(sources: Source[]): { folders: AppsFolder[]; others: Source[] } {
  const folders = new Map<string, AppsFolder>();
  for (const { dir, base } of sources.map(({ name }) => posix.parse(name))) {
    if (base === "question.txt") folders.set(dir, { name: dir || ".", id: posix.basename(dir), files: [] });
  }
  const others = sources.filter((source) => {
    const { dir, base } = posix.parse(source.name);
    return !(Object.hasOwn(APPS_FILES, base) && folders.get(dir)?.files.push(source));
  });
  // `train` and `test` both count from 0000.
  const all = [...folders.values()];
  const clash = new Set(all.map(({ id }) => id)).size < all.length;
  const named = all.map((folder) => (clash ? { ...folder, id: folder.name.split("/").slice(-2).join("/") } : folder));
  return { folders: named, others };
}

/** A problem's folder as the row that the APPS table has for it. */
export async function readAppsFolder({ name, id, files }: AppsFolder): Promise<SourceRow> {
  const row: Row = { problem_id: id || null, input_output: "" };
  for (const file of files) {
    try {
      const column = APPS_FILES[posix.basename(file.name)] as string;
      const text = await readText(file.path);
      const metadata = column === "metadata" && text.trim() ? view(parseJson(text, { tags: false })) : undefined;
      if (metadata?.kind === "dict") Object.assign(row, { ...Object.fromEntries(metadata.entries), ...row });
      else row[column] = text;
    } catch (error) {
      if (error instanceof NearmissError) return { place: file.name, error: error.message };
      throw error;
    }
  }
  return { place: name, row };
}
