const NAMES = [
  /** Requests admitted and not yet answered, their items, and the bytes of all open bodies. */
  "requests",
  "items",
  "bodyBytes",
  /** Solutions that have been sent to a thread and have not come back. */
  "assigned",
  /** Runs that hold a place, those of them that are evolve's, and those that gave theirs up to sleep. */
  "running",
  "evolving",
  "sleeping",
  /** Runs that wait for a place. */
  "gradeWaiting",
  "evolveWaiting",
  /** 1 where runs wait on a thread that has ended none for a while. */
  "stuck",
  "restarts",
  "suiteKilobytes",
  "rings",
] as const;
export type CountName = (typeof NAMES)[number];

const COLUMNS = Object.fromEntries(NAMES.map((name, column) => [name, column])) as Record<CountName, number>;
/** A row fills one cache line, so that threads do not slow each other by counting. */
const ROW = 16;

/** TypeScript's ES2023 library lacks this, though every supported Node has it. */
const { waitAsync } = Atomics as unknown as {
  waitAsync(cells: Int32Array, index: number, value: number): { value: string | Promise<string> };
};

/**
 * Counts that all the threads of a server read and write at once, with a row for each thread. Limits that hold for the
 * whole server are kept here, so that no one thread has to be asked about them. Thread 0 is the main one.
 */
export class SharedCounts {
  readonly memory: SharedArrayBuffer;
  readonly thread: number;
  readonly threads: number;
  readonly #cells: Int32Array;

  static create(threads = 1): SharedCounts {
    return new SharedCounts(new SharedArrayBuffer(threads * ROW * Int32Array.BYTES_PER_ELEMENT), 0);
  }

  constructor(memory: SharedArrayBuffer, thread: number) {
    this.memory = memory;
    this.thread = thread;
    this.#cells = new Int32Array(memory);
    this.threads = this.#cells.length / ROW;
  }

  /** One grading thread's part of `whole`. The main thread grades only where it is alone. */
  shareOf(whole: number): number {
    return Math.ceil(whole / Math.max(1, this.threads - 1));
  }

  get(name: CountName, thread = this.thread): number {
    return Atomics.load(this.#cells, thread * ROW + COLUMNS[name]);
  }

  set(name: CountName, value: number): void {
    Atomics.store(this.#cells, this.thread * ROW + COLUMNS[name], value);
  }

  add(name: CountName, amount: number, thread = this.thread): void {
    Atomics.add(this.#cells, thread * ROW + COLUMNS[name], amount);
  }

  total(name: CountName): number {
    let sum = 0;
    for (let thread = 0; thread < this.threads; thread++) sum += this.get(name, thread);
    return sum;
  }

  /** Adds `amount` unless the total would pass `limit`. Two threads that race for the last of it may both fail. */
  take(name: CountName, amount: number, limit: number): boolean {
    this.add(name, amount);
    if (this.total(name) <= limit) return true;
    this.add(name, -amount);
    return false;
  }

  ring(thread: number): void {
    this.add("rings", 1, thread);
    Atomics.notify(this.#cells, thread * ROW + COLUMNS.rings);
  }

  /** Calls `listener` after this thread is rung, for ever. It does not keep the thread alive. */
  async onRing(listener: () => void): Promise<never> {
    for (;;) {
      const seen = this.get("rings");
      listener();
      await waitAsync(this.#cells, this.thread * ROW + COLUMNS.rings, seen).value;
    }
  }
}
