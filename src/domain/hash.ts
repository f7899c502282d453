import { createHash } from "node:crypto";

/** SHA-256 of JSON-safe data, in hex. Key order counts; lone surrogates stay distinct. */
export function contentHash(data: unknown): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex");
}
