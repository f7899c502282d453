// Between JavaScript's values and the tagged JSON of src/domain/value.ts.

const MAX_NESTING = 90;
const AWKWARD_KEY = /^(?:\$|\d+$|__proto__$)/;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

function bytesOf(base64) {
  const bits = [...base64.replace(/=+$/, "")].map((digit) => BASE64.indexOf(digit).toString(2).padStart(6, "0"));
  return Uint8Array.from(bits.join("").match(/.{8}/g) ?? [], (byte) => Number.parseInt(byte, 2));
}

function dictionaryOf(pairs) {
  // A plain object is tagged only when it has to be, so any other tagged dictionary is a Map.
  const isObject = pairs.every(([key]) => typeof key === "string") && pairs.some(([key]) => AWKWARD_KEY.test(key));
  return isObject ? Object.fromEntries(pairs) : new Map(pairs);
}

const TAGS = {
  __proto__: null,
  $int: BigInt,
  $float: Number,
  $bytes: bytesOf,
  $tuple: (items) => items,
  $set: (items) => new Set(items),
  $frozenset: (items) => new Set(items),
  $dict: dictionaryOf,
};

function decode(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(decode);
  const entries = Object.entries(value).map(([key, item]) => [key, decode(item)]);
  const read = entries.length === 1 && TAGS[entries[0][0]];
  return read ? read(entries[0][1]) : Object.fromEntries(entries);
}

function isPlainObject(value) {
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function encodeNumber(value) {
  if (Number.isSafeInteger(value) || (Number.isFinite(value) && !Number.isInteger(value))) return value;
  return { $float: /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value) };
}

/** `undefined` becomes null, and a property that holds it is left out, as in JSON. */
function encode(value, path = []) {
  if (typeof value === "number") return encodeNumber(value);
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (value === undefined || value === null) return null;
  if (typeof value === "bigint") return { $int: String(value) };
  if (typeof value !== "object") return { $object: typeof value };
  if (path.length > MAX_NESTING || path.includes(value)) return { $object: "endless structure" };
  const inner = [...path, value];
  const each = (items) => Array.from(items, (item) => encode(item, inner));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return each(value);
  if (value instanceof Set) return { $set: each(value) };
  if (value instanceof Map) return { $dict: Array.from(value, each) };
  if (!isPlainObject(value)) return { $object: String(value.constructor?.name) };
  const pairs = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(each);
  return pairs.some(([key]) => AWKWARD_KEY.test(key)) ? { $dict: pairs } : Object.fromEntries(pairs);
}

module.exports = { decode, encode };
