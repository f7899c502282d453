import { stringifyJson } from "../domain/json.js";
import { PROFILES } from "../domain/languages/index.js";
import type { Language } from "../domain/program.js";
import { pythonLiteral } from "../domain/python-literal.js";
import type { Value } from "../domain/value.js";

const SHOWN_CHARACTERS = 2000;

export function cutToSize(text: string): string {
  if (text.length <= SHOWN_CHARACTERS) return text;
  // The round trip copies the slice, which would otherwise keep the whole text alive in a cache.
  const head = Buffer.from(text.slice(0, SHOWN_CHARACTERS)).toString();
  return `${head}... (${text.length - SHOWN_CHARACTERS} more characters)`;
}

/** A value in the solution's own notation, cut to size. */
export function showValue(value: Value, language: Language = "python"): string {
  const json = JSON.stringify(value);
  if (json.length > 50 * SHOWN_CHARACTERS) return cutToSize(json);
  return cutToSize(PROFILES[language].functions?.jsonValues ? stringifyJson(value) : pythonLiteral(value));
}
