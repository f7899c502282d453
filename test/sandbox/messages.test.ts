import fc from "fast-check";
import { expect, it } from "vitest";
import { encodeMessage, messageReader } from "../../src/sandbox/messages.js";

it("reads messages back, however the stream is cut", () => {
  const blob = fc.array(fc.constantFrom(10, 0, 123)).map((bytes) => Buffer.from(bytes));
  const message = fc.record({ text: fc.string({ unit: "grapheme" }), blobs: fc.array(blob) });
  const property = fc.property(fc.array(message), fc.integer({ min: 1, max: 200 }), (sent, size) => {
    const stream = Buffer.concat(sent.flatMap(({ text, blobs }) => encodeMessage({ text }, blobs)));
    const received = [];
    const read = messageReader(({ header, blobs }) => received.push({ text: header.text, blobs }));
    for (let at = 0; at < stream.length; at += size) read(stream.subarray(at, at + size));
    expect(received).toEqual(sent);
  });
  fc.assert(property, { seed: 1 });
});
