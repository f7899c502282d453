// Text to bytes and back, which Node supplies and an isolate lacks.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const codesOf = (text) => Array.from(text, (character) => character.charCodeAt(0));
const textOf = (codes) => Array.from(codes, (code) => String.fromCharCode(code)).join("");
const bitsOf = (numbers, width) => Array.from(numbers, (it) => it.toString(2).padStart(width, "0")).join("");

const LATIN1 = { read: codesOf, write: textOf };
const ENCODINGS = {
  latin1: LATIN1,
  binary: LATIN1,
  ascii: LATIN1,
  utf8: {
    read: (text) => codesOf(unescape(encodeURIComponent(text.toWellFormed()))),
    write: (bytes) => decodeURIComponent(escape(textOf(bytes))),
  },
  hex: {
    read: (text) => (text.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16)),
    write: (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""),
  },
  base64: {
    read(text) {
      const sextets = Array.from(text, (digit) => DIGITS.indexOf(digit)).filter((it) => it >= 0);
      return (bitsOf(sextets, 6).match(/.{8}/g) ?? []).map((bits) => Number.parseInt(bits, 2));
    },
    write(bytes) {
      const digits = bitsOf(bytes, 8).replace(/.{1,6}/g, (bits) => DIGITS[Number.parseInt(bits.padEnd(6, "0"), 2)]);
      return digits.padEnd(Math.ceil(digits.length / 4) * 4, "=");
    },
  },
};

function encodingOf(name = "utf8") {
  const encoding = ENCODINGS[name.toLowerCase().replace("-", "")];
  if (!encoding) throw new TypeError(`Unknown encoding: ${name}`);
  return encoding;
}

class Buffer extends Uint8Array {
  static from = (data, encoding) => new Buffer(typeof data === "string" ? encodingOf(encoding).read(data) : data);
  static alloc = (size, fill = 0) => new Buffer(size).fill(fill);
  static concat = (parts) => new Buffer(parts.flatMap((part) => [...part]));
  static byteLength = (data, encoding) => Buffer.from(data, encoding).length;
  static isBuffer = (value) => value instanceof Buffer;

  toString(encoding) {
    return encodingOf(encoding).write(this);
  }
}

module.exports = {
  Buffer,
  TextEncoder: class {
    encode = (text = "") => Uint8Array.from(ENCODINGS.utf8.read(text));
  },
  TextDecoder: class {
    decode = (bytes) => ENCODINGS.utf8.write(new Uint8Array(bytes));
  },
  atob: (text) => textOf(ENCODINGS.base64.read(text)),
  btoa: (text) => ENCODINGS.base64.write(codesOf(text)),
};
