import { createReadStream } from "node:fs";
import { FormData } from "undici";
import { messageOf, NearmissError } from "../domain/errors.js";
import type { Source } from "../formats/containers/row.js";

/** Each file goes as a stream, since a `Blob` cannot stand for a pipe. */
export function formOf(parts: Record<string, Source[]>, onSent?: (bytes: number) => void): FormData {
  let sent = 0;
  async function* read(file: string): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
        yield chunk;
        sent += chunk.length;
        onSent?.(sent);
      }
    } catch (error) {
      throw new NearmissError("invalid_input", `${file} cannot be read: ${messageOf(error).split(",")[0]}`);
    }
  }
  const form = new FormData();
  for (const [part, sources] of Object.entries(parts)) {
    for (const { name, path: file } of sources) {
      // The name is sent in quotes, where a backslash is an escape.
      form.append(part, {
        [Symbol.toStringTag]: "File",
        name: name.replaceAll("\\", "\\\\"),
        stream: () => read(file),
      });
    }
  }
  return form;
}
