import type { Child } from "../views/markup.js";

export interface Page {
  title: string;
  /** The pages above it, as names and links. */
  trail?: [string, string][];
  body: Child;
}

/** `signal` aborts when the reader leaves. `parts` are what the route's pattern captured. */
export type PageLoader = (signal: AbortSignal, ...parts: string[]) => Page | Promise<Page>;
