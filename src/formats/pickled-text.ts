import { inflateSync } from "node:zlib";
import { messageOf } from "../domain/errors.js";
import { invalid, MAX_ROW_BYTES } from "./containers/row.js";

const [PROTO, FRAME] = [0x80, 0x95];
/** The opcodes that push a string, and the size of the length that follows each. */
const STRING_OPCODES: Record<number, number> = { 140: 1, 88: 4, 141: 8 };

/** Whether text is base64 of zlib data, as LiveCodeBench stores its private tests. */
export function isPickledText(text: string): boolean {
  return /^e[AFJN][A-Za-z0-9+/]{6}/.test(text) && !text.includes(":");
}

/** The one string in base64 of zlib of a pickle. The bytes are only cut out: nothing is ever unpickled. */
export function readPickledText(text: string): string {
  let bytes: Buffer;
  try {
    bytes = inflateSync(Buffer.from(text, "base64"), { maxOutputLength: MAX_ROW_BYTES });
  } catch (error) {
    throw invalid(`cannot be unpacked (${messageOf(error)})`);
  }
  if (bytes[0] !== PROTO) return bytes.toString();
  const opcodeAt = bytes[2] === FRAME ? 11 : 2;
  const width = STRING_OPCODES[bytes[opcodeAt] ?? 0] ?? 0;
  const start = opcodeAt + 1 + width;
  if (!width || start > bytes.length) throw invalid("the pickle holds something other than a string");
  const end = start + bytes.readUIntLE(opcodeAt + 1, Math.min(width, 6));
  if (end > bytes.length) throw invalid("the pickle is cut off");
  return bytes.toString("utf8", start, end);
}
