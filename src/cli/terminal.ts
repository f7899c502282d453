import { styleText } from "node:util";
import { stringifyJson } from "../domain/json.js";

// Control characters can move the cursor, retitle the window or fill the clipboard; the others reorder a line.
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Users' text on one line, with whatever could drive a terminal written as an escape, cut to `width`. */
export function safeLine(text: string, width = Number.POSITIVE_INFINITY): string {
  const safe = text.replace(UNSAFE, (character) => NAMED[character] ?? unicodeEscape(character));
  return safe.length > width ? `${safe.slice(0, width - 1).replace(/[\ud800-\udbff]$/, "")}…` : safe;
}

/** Users' text with its line breaks and tabs kept. */
export function safeText(text: string): string {
  return text.replace(/[^\n\t]+/g, (part) => safeLine(part));
}

export type Style = "bold" | "dim" | "red" | "green" | "yellow";

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const plain = !stream.isTTY || process.env.NO_COLOR || process.env.TERM === "dumb";
  return plain ? text : styleText(style, text, { stream });
}

/** A result, on stdout. */
export function print(text = ""): void {
  process.stdout.write(`${safeText(text)}\n`);
}

/** A remark for the person watching, on stderr. */
export function note(text: string): void {
  process.stderr.write(`${safeText(text)}\n`);
}

export function printJson(data: unknown): void {
  process.stdout.write(`${stringifyJson(data).replace(UNSAFE, unicodeEscape)}\n`);
}

/** `3 problems`, `1 problem`. */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}
