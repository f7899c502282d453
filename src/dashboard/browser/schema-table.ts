import { type Child, h } from "../views/markup.js";
import { badge, table } from "../views/parts.js";
import { disclosure } from "./dom.js";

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
  $ref?: string;
  /** Groups of fields, of each of which exactly one is required. */
  "x-one-of"?: string[][];
}

export interface Field {
  name: string;
  /** Absent where it is optional. */
  need?: string;
  schema: Schema;
}

function typeOf(schema: Schema): string {
  const choices = schema.enum?.map((value) => JSON.stringify(value)) ?? (schema.anyOf ?? schema.oneOf)?.map(typeOf);
  if (schema.$ref) return schema.$ref.replace(/.*\//, "");
  if (choices) return [...new Set(choices)].join(" | ");
  return schema.items ? `list of ${typeOf(schema.items)}` : [schema.type ?? "any"].flat().join(" | ");
}

function needOf({ required = [], "x-one-of": groups = [] }: Schema, name: string): string | undefined {
  const [first, ...others] = groups.find((group) => group.includes(name)) ?? [];
  if (first) return name === first ? `required, or ${others.join(" or ")}` : undefined;
  return required.includes(name) ? "required" : undefined;
}

/** The fields of an object, of a list's items, or of each alternative. The required come first. */
function fieldsOf(schema: Schema): Field[] {
  const own = Object.entries(schema.properties ?? {}).map(([name, inner]) => ({
    name,
    need: needOf(schema, name),
    schema: inner,
  }));
  const forms = (schema.anyOf ?? schema.oneOf ?? []).map(fieldsOf).filter(({ length }) => length > 0);
  // A field of one alternative is not required of the others.
  const ofForms = forms.flat().map((field) => (forms.length > 1 ? { ...field, need: undefined } : field));
  const all = [...own, ...ofForms, ...(schema.items ? fieldsOf(schema.items) : [])];
  const distinct = [...new Map(all.map((field) => [field.name, field])).values()];
  return distinct.sort((one, other) => Number(!one.need) - Number(!other.need));
}

function notesOf({ description, minimum, maximum, default: usual, anyOf = [] }: Schema): string {
  const notes = [
    description,
    ...anyOf.map((form) => form.description && `As ${typeOf(form)}: ${form.description}`),
    minimum !== undefined && `At least ${minimum}`,
    maximum !== undefined && `At most ${maximum}`,
    usual !== undefined && `Default: ${JSON.stringify(usual)}`,
  ];
  return notes.filter(Boolean).join(". ");
}

/** `isRequest`: nothing is required of a reader of replies. */
export function fieldTable(fields: Field[], isRequest = true): Child {
  return table<Field>(
    "Fields",
    [
      {
        name: "Field",
        cell: ({ name, need }) => [h("code.field-name", name), isRequest && need && h("div", badge(need, "warn"))],
      },
      { name: "Type", cell: ({ schema }) => typeOf(schema) },
      {
        name: "Notes",
        cell: ({ schema }) => [
          notesOf(schema),
          fieldsOf(schema).length > 0 && disclosure("Its fields", () => schemaTable(schema, isRequest)),
        ],
      },
    ],
    fields,
  );
}

export function schemaTable(schema: Schema, isRequest: boolean): Child {
  const fields = fieldsOf(schema);
  return fields.length > 0 && fieldTable(fields, isRequest);
}
