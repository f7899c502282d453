import type { Field, Spec } from "../domain/spec.js";

export function describeField(field: Field): string {
  const { name, type, of, key, fields, options, length, as, text } = field;
  let what: string = type === "literal" ? JSON.stringify(text) : type;
  if (of)
    what = `${as ?? type} of ${length ? `${length} × ` : ""}${key ? `${describeField(key)} to ` : ""}${describeField(of)}`;
  if (fields) what = `(${fields.map(describeField).join(", ")})`;
  if (options) {
    const shown = Object.entries(options).map(([tag, option]) => (field.on ? `${tag}: ` : "") + describeField(option));
    what = `(${shown.join(" | ")})`;
  }
  return name ? `${name}: ${what}` : what;
}

/** A line for each field and each claim. */
export function describeSpec({ params, claims }: Spec): string[] {
  return [
    ...params.map(describeField),
    ...claims.map(({ rule, by = "curator", doubt = 1 }) => `${rule} (${by}${doubt < 1 ? `, doubt ${doubt}` : ""})`),
  ];
}
