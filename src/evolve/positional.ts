import type { Input } from "../domain/test.js";
import type { Value } from "../domain/value.js";

/** The same call with its keyword arguments in the signature's places. Those after a skipped parameter stay keywords. */
export function positional(input: Input, parameters: string[]): Input {
  if ("input" in input || !input.kwargs) return input;
  const args = [...input.args];
  const named = new Map(Object.entries(input.kwargs));
  for (const name of parameters.slice(args.length)) {
    if (!named.has(name)) break;
    args.push(named.get(name) as Value);
    named.delete(name);
  }
  return named.size ? { args, kwargs: Object.fromEntries(named) } : { args };
}
