import { NearmissError } from "../../domain/errors.js";

const SPECIAL_TOKEN = /<[|｜][^<>\n]{1,40}[|｜]>|<\/?s>|<(?:bos|eos|pad)>/g;
const MAX_TOKEN_LENGTH = 50;
const TOKEN_AT_START = new RegExp(`^(?:${SPECIAL_TOKEN.source})`);
/** How much of the prompt's end must be found, where the rest did not survive. */
const TAIL = 200;

/** Where the prompt ends in the query, passing over whitespace and special tokens, which decoding adds and drops. */
function looseEnd(query: string, prompt: string): number | undefined {
  const wanted = prompt.replace(SPECIAL_TOKEN, "").replace(/\s+/g, "");
  let at = 0;
  for (let matched = 0; matched < wanted.length; ) {
    const character = query[at];
    if (character === undefined) return undefined;
    const token = character === "<" ? TOKEN_AT_START.exec(query.slice(at, at + MAX_TOKEN_LENGTH))?.[0] : undefined;
    if (!token && !/\s/.test(character) && character !== wanted[matched++]) return undefined;
    at += token?.length ?? 1;
  }
  return at;
}

/**
 * The model's part of a text that holds prompt and response together. Code in a prompt must never earn a reward, so a
 * prompt that cannot be found is an error.
 */
export function responseOf(query: string, prompt: string): string {
  if (query.startsWith(prompt)) return query.slice(prompt.length);
  const loose = looseEnd(query, prompt);
  if (loose !== undefined) return query.slice(loose);
  // A trainer may wrap the prompt in a template, or cut its start to fit.
  for (const part of [prompt, prompt.slice(-TAIL)]) {
    const start = query.indexOf(part);
    if (start >= 0) return query.slice(start + part.length);
  }
  throw new NearmissError("invalid_input", "query: it does not hold its prompt, so the response cannot be told apart");
}
