/** The input spec as it is stored, shown and attached. docs/spec.md explains it, and src/spec runs it. */
import { z } from "zod";

const MAX_CLAIMS = 1000;
const MAX_RULE = 4000;

export const FIELD_TYPES = [
  "int",
  "float",
  "number",
  "bool",
  "text",
  "none",
  "given",
  "literal",
  "list",
  "map",
  "tree",
  "record",
  "union",
] as const;

const nameSchema = z.string().regex(/^[\p{L}_][\p{L}\w.]*$/u, "a name has letters, digits, _ and . only");

export const fieldSchema = z
  .strictObject({
    /** What rules call it. The items of a list take the list's name. */
    name: nameSchema.optional(),
    type: z.enum(FIELD_TYPES),
    /** The items of a list, or the values of a map or of a binary tree. */
    get of() {
      return fieldSchema.optional();
    },
    get key() {
      return fieldSchema.optional();
    },
    get fields() {
      return z.array(fieldSchema).optional();
    },
    /** The forms of a union, by the value of the field `on`. Without `on`, a value's own kind tells them apart. */
    get options() {
      return z.record(z.string(), fieldSchema).optional();
    },
    on: nameSchema.optional(),
    /** A list's length, as a formula of earlier fields. Without it the length is free, and rules call it `len(name)`. */
    length: z.string().max(MAX_RULE).optional(),
    /** The Python kind of a list or record. On stdin, `word` is a record whose fields have no space between them. */
    as: z.enum(["list", "tuple", "set", "frozenset", "dict", "word"]).optional(),
    /** A literal's text, or a field's key in a record that is a dict. */
    text: z.string().optional(),
    /** Digits after the point. */
    places: z.int().min(1).max(18).optional(),
    /** Stdin: an integer is padded with zeros to this many digits. */
    width: z.int().min(1).max(18).optional(),
    /** Stdin: whether it starts a line. Default: as in the given tests. */
    line: z.boolean().optional(),
    /** Stdin: a text takes the rest of its line. */
    spaces: z.boolean().optional(),
    /** Stdin: the line that ends a list with no length. */
    until: z.string().optional(),
    /** Stdin: the list's items are separate test cases, so rules speak of one case. */
    cases: z.boolean().optional(),
  })
  .meta({ id: "SpecField" });
export type Field = z.infer<typeof fieldSchema>;

export const claimSchema = z.strictObject({
  rule: z.string().min(1).max(MAX_RULE),
  /** Default: curator. */
  by: z.enum(["curator", "statement", "model", "signature", "examples"]).optional(),
  /** The chance that an input which breaks the rule is illegal. Default: 1. */
  doubt: z.number().min(0).max(1).optional(),
  quote: z.string().optional(),
});
export type Claim = z.infer<typeof claimSchema>;

export const unreadSchema = z.strictObject({
  quote: z.string(),
  /** The fields that keep the values of a given test for as long as this sentence stands here. */
  keeps: z.array(nameSchema),
});
export type Unread = z.infer<typeof unreadSchema>;

export const specSchema = z.strictObject({
  version: z.literal(1).default(1),
  /** `lines` is stdin with one JSON value a line. Default: `stdin` or `call`, as the problem's tests are. */
  wire: z.enum(["call", "stdin", "lines"]).optional(),
  params: z.array(fieldSchema),
  claims: z
    .array(z.preprocess((claim) => (typeof claim === "string" ? { rule: claim } : claim), claimSchema))
    .max(MAX_CLAIMS)
    .default([]),
  /** The statement promises that no number in an answer has a greater magnitude. */
  answer_limit: z.string().regex(/^\d+$/, "write it as digits, in quotes").optional(),
  unread: z.array(unreadSchema).default([]),
});
export type Spec = z.infer<typeof specSchema>;
