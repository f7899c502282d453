import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Source } from "../formats/containers/row.js";
import type { Call } from "./client.js";

/** Files as a streamed multipart form, each in a part named by its key. */
export function formUpload(
  parts: Record<string, Source[]>,
  onSent: (bytes: number) => void,
): Pick<Call, "upload" | "contentType"> {
  const boundary = randomUUID();
  async function* upload(): AsyncGenerator<string | Buffer> {
    let sent = 0;
    for (const [part, sources] of Object.entries(parts)) {
      for (const { name, path } of sources) {
        const encoded = Buffer.from(name).toString("hex").replace(/../g, "%$&");
        yield `--${boundary}\r\ncontent-disposition: form-data; name="${part}"; filename*=UTF-8''${encoded}\r\n\r\n`;
        for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
          yield chunk;
          sent += chunk.length;
          onSent(sent);
        }
        yield "\r\n";
      }
    }
    yield `--${boundary}--\r\n`;
  }
  return { upload, contentType: `multipart/form-data; boundary=${boundary}` };
}
