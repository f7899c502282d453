import type { SpecView } from "../../service/problem-spec.js";
import { note, print } from "../terminal.js";

/** JSON with a line for each field, claim and unread sentence, so that it is easy to edit. */
export function printSpec({ spec, conflicts }: SpecView): void {
  const shown = (value: unknown): string =>
    Array.isArray(value) && value.length
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
  print(
    `{\n${Object.entries(spec)
      .map(([key, value]) => `  "${key}": ${shown(value)}`)
      .join(",\n")}\n}`,
  );
  for (const conflict of conflicts) note(conflict);
}
