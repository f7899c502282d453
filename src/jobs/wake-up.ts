/** Lets a loop sleep until it is rung. A ring while the loop is awake is kept, so none is missed. */
export class WakeUp {
  #rung = false;
  #wake?: () => void;

  ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  async wait(atMostMs: number): Promise<void> {
    if (!this.#rung) {
      const timer = setTimeout(this.ring, atMostMs);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      clearTimeout(timer);
    }
    this.#rung = false;
  }
}
