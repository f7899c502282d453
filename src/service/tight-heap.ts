import { setFlagsFromString } from "node:v8";

let users = 0;

/**
 * V8 lets the heap grow to four times what is live before it collects, which for rows of 256 MB is gigabytes.
 * While `action` runs, it collects after a tenth.
 */
export async function withTightHeap<Result>(action: () => Promise<Result>): Promise<Result> {
  if (users++ === 0) setFlagsFromString("--heap-growing-percent=10");
  try {
    return await action();
  } finally {
    if (--users === 0) setFlagsFromString("--heap-growing-percent=0");
  }
}
