import { type Child, h } from "../views/markup.js";
import { table } from "../views/parts.js";

/** The part of JSON Schema that the server's OpenAPI document uses. */
export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export interface Field {
  name: string;
  required: boolean;
  schema: Schema;
}

function typeOf(schema: Schema): string {
  const choices = schema.enum?.map((value) => JSON.stringify(value)) ?? (schema.anyOf ?? schema.oneOf)?.map(typeOf);
  if (choices) return [...new Set(choices)].join(" | ");
  return schema.items ? `list of ${typeOf(schema.items)}` : [schema.type ?? "any"].flat().join(" | ");
}

/** Every field at every depth, named by its path. */
function fieldsOf(schema: Schema, prefix: string): Field[] {
  const choices = schema.anyOf ?? schema.oneOf ?? [];
  const own = Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => {
    const name = prefix ? `${prefix}.${key}` : key;
    return [{ name, required: schema.required?.includes(key) ?? false, schema: inner }, ...fieldsOf(inner, name)];
  });
  // A field of one alternative is not required of the others.
  const ofChoices = choices
    .flatMap((choice) => fieldsOf(choice, prefix))
    .map((field) => ({ ...field, required: false }));
  const all = [...own, ...ofChoices, ...(schema.items ? fieldsOf(schema.items, `${prefix}[]`) : [])];
  return [...new Map(all.map((field) => [field.name, field])).values()];
}

function notesOf({ description, minimum, maximum, default: usual }: Schema): string {
  const notes = [
    description,
    minimum !== undefined && `At least ${minimum}`,
    maximum !== undefined && `At most ${maximum}`,
    usual !== undefined && `Default: ${JSON.stringify(usual)}`,
  ];
  return notes.filter(Boolean).join(". ");
}

export function fieldTable(fields: Field[]): Child {
  return table<Field>(
    "Fields",
    [
      { name: "Field", cell: ({ name, required }) => [h("code", name), required && h("span.hint", " required")] },
      { name: "Type", cell: ({ schema }) => typeOf(schema) },
      { name: "Notes", cell: ({ schema }) => notesOf(schema) },
    ],
    fields,
  );
}

export function schemaTable(schema: Schema): Child {
  const fields = fieldsOf(schema, "");
  return fields.length > 0 && fieldTable(fields);
}
