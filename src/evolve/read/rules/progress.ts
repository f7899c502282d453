import type { Rule } from "../../../spec/model.js";
import type { Sentence } from "../statement/sections.js";

/** How far one sentence has been understood. */
export interface Progress {
  sentence: Sentence;
  /** It is there to restrict the input, so it must be understood. */
  binding: boolean;
  /** The sentence with all that is understood blanked out, so that offsets stay. */
  rest: string;
  rules: Rule[];
  /** It names something that the given inputs share. */
  hinted?: boolean;
  /** It has a formula that could not be followed. */
  failed: boolean;
}

export const spaces = (text: string): string => " ".repeat(text.length);

export function blank(text: string, start: number, end: number): string {
  return text.slice(0, start) + " ".repeat(end - start) + text.slice(end);
}
