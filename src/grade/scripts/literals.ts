import { LIMITS } from "../../domain/limits.js";
import {
  contains,
  dict,
  float,
  int,
  type SequenceKind,
  sequence,
  toNumber,
  type Value,
  view,
} from "../../domain/value.js";
import { field, type Node, namedChildren } from "../syntax-tree.js";
import { callOf, unwrap } from "./nodes.js";
import { pythonArithmetic } from "./python-arithmetic.js";

// Both readers give undefined for anything whose value they cannot be sure of.

const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([0-7]{1,3})|([\s\S]))/g;
const CONTROLS: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", v: "\v", "\n": "" };

function unescaped(body: string, python: boolean): string | undefined {
  let known = true;
  const text = body.replace(ESCAPE, (whole, two, four, eight, octal, other: string | undefined) => {
    if (other === undefined) {
      const code = Number.parseInt(two ?? four ?? eight ?? octal, octal ? 8 : 16);
      // Python keeps two escaped surrogates apart, and JSON would join them.
      known &&= python ? code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) : !eight && code < 0x10000;
      return known ? String.fromCodePoint(code) : "";
    }
    known &&= !"xuUN".includes(other);
    if (python && other === "a") return "\x07";
    return CONTROLS[other] ?? (python && !"\\'\"".includes(other) ? whole : other);
  });
  return known ? text : undefined;
}

function all(nodes: Node[], read: (node: Node) => Value | undefined): Value[] | undefined {
  const values = nodes.map(read);
  return values.includes(undefined) ? undefined : (values as Value[]);
}

function pythonString(node: Node): Value | undefined {
  const [opener = "", letters = "", quote = ""] = /^(\w*)("""|'''|"|')/.exec(node.text) ?? [];
  const prefix = letters.toLowerCase();
  const body = node.text.slice(opener.length, node.text.length - quote.length);
  if (/[ft]/.test(prefix) || !quote || body.includes("\r")) return undefined;
  const text = prefix.includes("r") ? body : unescaped(body, true);
  if (text === undefined || !prefix.includes("b")) return text;
  return /\\[uU]/.test(body) ? undefined : { $bytes: Buffer.from(text, "latin1").toString("base64") };
}

/** Whether Python would keep every one of these as a key: all hashable, no two equal. */
function areKeys(keys: Value[]): boolean {
  if (keys.some((key) => contains(key, ({ kind }) => ["list", "set", "dict", "frozenset"].includes(kind))))
    return false;
  const loosely = (_: string, item: Value): Value =>
    typeof item === "boolean" ? Number(item) : (toNumber(item) ?? item);
  return new Set(keys.map((key) => JSON.stringify(key, loosely))).size === keys.length;
}

function collection(kind: SequenceKind, items: Value[] | undefined): Value | undefined {
  return items && (kind === "list" || kind === "tuple" || areKeys(items)) ? sequence(kind, items) : undefined;
}

function pythonCall(node: Node, read: (node: Node) => Value | undefined): Value | undefined {
  const { callee = "", args = [] } = callOf(node) ?? {};
  const values = args.length > 1 ? undefined : all(args, read);
  if (!values) return undefined;
  const [only = []] = values;
  if (callee === "float") return only === "inf" ? float(Infinity) : only === "-inf" ? float(-Infinity) : undefined;
  if (callee === "dict") return values.length === 0 ? {} : undefined;
  if (callee !== "list" && callee !== "tuple" && callee !== "set" && callee !== "frozenset") return undefined;
  const seen = view(only);
  return seen.kind === "list" || seen.kind === "tuple" ? collection(callee, seen.items) : undefined;
}

/** The value of a Python literal. `set([...])` and the like count, so the caller must know that they are the builtins. */
export function pythonValue(wrapped: Node, depth = 0): Value | undefined {
  const node = unwrap(wrapped) as Node;
  const read = (part: Node): Value | undefined => pythonValue(part, depth + 1);
  if (depth > LIMITS.nesting / 4) return undefined;
  switch (node.type) {
    case "none":
      return null;
    case "true":
    case "false":
      return node.type === "true";
    case "integer":
      return /[jJlL]$|^0+[1-9]/.test(node.text) ? undefined : int(BigInt(node.text.replaceAll("_", "")));
    case "float":
      return /[jJ]$/.test(node.text) ? undefined : float(Number(node.text.replaceAll("_", "")));
    case "string":
      return pythonString(node);
    case "concatenated_string": {
      const pieces = all(namedChildren(node), read);
      return pieces?.every((piece) => typeof piece === "string") ? pieces.join("") : undefined;
    }
    case "list":
    case "tuple":
    case "set":
      return collection(node.type, all(namedChildren(node), read));
    case "dictionary": {
      const pairs = all(namedChildren(node), (pair) =>
        pair.type === "pair" ? all(namedChildren(pair), read) : undefined,
      );
      const entries = pairs as [Value, Value][] | undefined;
      return entries && areKeys(entries.map(([key]) => key)) ? dict(entries) : undefined;
    }
    case "unary_operator":
    case "binary_operator":
      return pythonArithmetic(field(node, "operator")?.type, all(namedChildren(node), read));
    default:
      return pythonCall(node, read);
  }
}

function javascriptNumber(value: number): Value | undefined {
  if (Number.isNaN(value)) return undefined;
  return Number.isSafeInteger(value) && !Object.is(value, -0) ? value : float(value);
}

/** The value of a JavaScript literal that JSON could hold. */
export function javascriptValue(wrapped: Node, depth = 0): Value | undefined {
  const node = unwrap(wrapped) as Node;
  const read = (part: Node): Value | undefined => javascriptValue(part, depth + 1);
  if (depth > LIMITS.nesting / 4) return undefined;
  switch (node.type) {
    case "null":
      return null;
    case "true":
    case "false":
      return node.type === "true";
    case "number":
      return /^0\d/.test(node.text) ? undefined : javascriptNumber(Number(node.text));
    case "string":
      return unescaped(node.text.slice(1, -1), false);
    case "unary_expression":
      return /^-[1-9.]|^-0(?!\d)/.test(node.text) ? javascriptNumber(-Number(node.text.slice(1))) : undefined;
    case "array":
      return /[[,]\s*,/.test(node.text) ? undefined : all(namedChildren(node), read);
    case "object": {
      const entries = all(namedChildren(node), (pair) => {
        const [key, item] = [field(pair, "key"), field(pair, "value")];
        const name = key?.type === "property_identifier" ? key.text : key?.type === "string" ? read(key) : undefined;
        const value = item && read(item);
        return name === undefined || name === "__proto__" || value === undefined ? undefined : [name, value];
      });
      return entries && dict([...new Map(entries as [Value, Value][])]);
    }
    default:
      return undefined;
  }
}
