// Keeps what a page shows up to date with the server.
import { type Child, h } from "../views/markup.js";
import { pause } from "./api.js";
import { build, errorNotice, redraw, region } from "./dom.js";

const REFRESH_MS = 3000;

export interface Followed<Value> {
  value: Value;
  /** Says so while the server cannot be read, since the value is then an old one. */
  trouble: HTMLElement;
  /** Each is called after every reading. */
  listeners: (() => void)[];
  refresh(): Promise<void>;
}

/** Reads a value now, and again every few seconds while its `trouble` is on show, until the reader leaves. */
export async function follow<Value>(signal: AbortSignal, read: () => Promise<Value>): Promise<Followed<Value>> {
  const trouble = build(h("div.trouble"));
  const followed: Followed<Value> = { value: await read(), trouble, listeners: [], refresh };
  let latest = 0;

  async function refresh(): Promise<void> {
    const turn = ++latest;
    try {
      const value = await read();
      if (turn !== latest) return;
      followed.value = value;
      redraw(trouble);
      for (const listener of followed.listeners) listener();
    } catch (error) {
      if (!trouble.hasChildNodes()) redraw(trouble, errorNotice(error));
    }
  }

  async function poll(): Promise<void> {
    for (await pause(REFRESH_MS); !signal.aborted; await pause(REFRESH_MS)) {
      if (!document.hidden && trouble.isConnected) await refresh();
    }
  }

  void poll();
  return followed;
}

/** Calls `act` whenever one part of the value has changed, though not while `waits` holds. */
export function onChange<Value, Part>(
  followed: Followed<Value>,
  pick: (value: Value) => Part,
  act: (part: Part) => unknown,
  waits?: () => unknown,
): void {
  let known = JSON.stringify(pick(followed.value));
  followed.listeners.push(() => {
    const part = pick(followed.value);
    if (JSON.stringify(part) === known || waits?.()) return;
    known = JSON.stringify(part);
    act(part);
  });
}

/** Draws one part of the value, and again when it changes. It waits for a reader who has opened something in it. */
export function following<Value, Part>(
  followed: Followed<Value>,
  pick: (value: Value) => Part,
  draw: (part: Part) => Child,
): HTMLElement {
  const { element, load } = region();
  redraw(element, draw(pick(followed.value)));
  const inUse = (): unknown => element.querySelector("details[open], .pager :focus");
  onChange(followed, pick, (part) => load(() => draw(part)), inUse);
  return element;
}
