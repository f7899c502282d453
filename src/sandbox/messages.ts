/** What the server and a supervisor exchange: a line of JSON, whose `sizes` gives the lengths of the blobs after it. */
export interface Message<Header> {
  header: Header;
  blobs: Buffer[];
}

/** Up to this size, one write costs less than the copy that it needs. */
const MAX_JOINED_BYTES = 64 * 1024;

/** The pieces to write, in order. */
export function encodeMessage(header: object, blobs: Buffer[]): Buffer[] {
  const line = `${JSON.stringify({ ...header, sizes: blobs.map((blob) => blob.length) })}\n`;
  const pieces = [Buffer.from(line), ...blobs];
  return blobs.some(({ length }) => length > MAX_JOINED_BYTES) ? pieces : [Buffer.concat(pieces)];
}

/** Returns a function that takes a stream's chunks, and calls `onMessage` for each whole message. */
export function messageReader<Header>(onMessage: (message: Message<Header>) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let held = 0;
  let pending: { header: Header & { sizes: number[] }; size: number } | undefined;

  function take(size: number): Buffer {
    const all = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
    held -= size;
    chunks = held > 0 ? [all.subarray(size)] : [];
    return all.subarray(0, size);
  }

  return (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    while (held > 0) {
      if (!pending) {
        // Earlier chunks have been searched already.
        const last = chunks.at(-1) as Buffer;
        const end = last.indexOf("\n");
        if (end < 0) return;
        const header = JSON.parse(take(held - last.length + end + 1).toString());
        pending = { header, size: header.sizes.reduce((sum: number, size: number) => sum + size, 0) };
      }
      if (held < pending.size) return;
      const { header, size } = pending;
      const body = take(size);
      pending = undefined;
      let at = 0;
      const blobs = header.sizes.map((length) => {
        at += length;
        return body.subarray(at - length, at);
      });
      onMessage({ header, blobs });
    }
  };
}
