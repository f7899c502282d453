import { createWriteStream } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import busboy from "busboy";
import { messageOf, NearmissError } from "../domain/errors.js";
import type { Source } from "../formats/containers/row.js";

export interface Upload {
  body: AsyncIterable<Buffer>;
  headers: IncomingHttpHeaders;
}

/** A form escapes these three characters in a file's name. */
function nameOf(filename: string): string {
  return filename.replace(/%(?:0A|0D|22)/g, decodeURIComponent);
}

/**
 * Saves an upload's files in a folder, and lists them by the name of their part. A body that is not a form is one
 * file, `whole`. A sender's file name is only a label: it never becomes part of a path.
 */
export async function receiveFiles<Part extends string>(
  { body, headers }: Upload,
  folder: string,
  parts: readonly Part[],
  whole: { part: Part; name: string },
): Promise<Partial<Record<Part, Source[]>>> {
  const files: Partial<Record<Part, Source[]>> = {};
  let count = 0;
  function save(part: Part, name: string, bytes: AsyncIterable<Buffer>): Promise<void> {
    const path = join(folder, String(count++));
    files[part] ??= [];
    files[part].push({ name, path });
    return pipeline(bytes, createWriteStream(path, { highWaterMark: 2 ** 20 }));
  }
  if (!/^multipart\/form-data/i.test(headers["content-type"] ?? "")) {
    await save(whole.part, whole.name, body);
    return files;
  }

  // One file at a time, so that a folder of thousands needs one descriptor.
  let saved = Promise.resolve();
  try {
    const form = busboy({ headers, preservePath: true, defParamCharset: "utf8" });
    const refuse = (part: string): void => {
      form.destroy(new Error(`the part ${JSON.stringify(part)} must be a file, and be named ${parts.join(" or ")}`));
    };
    form.on("field", refuse).on("file", (part: Part, bytes, { filename }) => {
      bytes.on("error", () => {});
      if (!parts.includes(part)) return refuse(part);
      saved = saved.then(() => save(part, nameOf(filename || part), bytes));
      saved.catch((error: Error) => form.destroy(error));
    });
    await pipeline(body, form);
    await saved;
    return files;
  } catch (error) {
    await saved.catch(() => {});
    if ((error as NodeJS.ErrnoException).syscall) throw error;
    throw new NearmissError("bad_request", `the form cannot be read: ${messageOf(error)}`);
  }
}
