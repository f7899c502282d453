const SLOTS = 1 << 18;
const THREAD_BITS = 8;

/**
 * Which thread last ran each solution, and so may have its verdicts. All threads share it. It is only a hint: where two
 * keys fall in one slot, a solution is run again.
 */
export class VerdictDirectory {
  readonly memory: SharedArrayBuffer;
  readonly #slots: Int32Array;

  constructor(memory = new SharedArrayBuffer(SLOTS * Int32Array.BYTES_PER_ELEMENT)) {
    this.memory = memory;
    this.#slots = new Int32Array(memory);
  }

  /** Gives the thread that has `key`, a hash in hex. Where none has, or with `force`, `thread` takes it. */
  claim(key: string, thread: number, force: boolean): number {
    const slot = Number.parseInt(key.slice(0, 6), 16) % SLOTS;
    // Never zero, which is an empty slot.
    const tag = 1 + Number.parseInt(key.slice(6, 11), 16);
    for (;;) {
      const seen = Atomics.load(this.#slots, slot);
      if (!force && seen >> THREAD_BITS === tag) return seen % 2 ** THREAD_BITS;
      if (Atomics.compareExchange(this.#slots, slot, seen, (tag << THREAD_BITS) | thread) === seen) return thread;
    }
  }
}
