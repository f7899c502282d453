import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { SharedCounts } from "../../src/sandbox/shared-counts.js";
import { Admission } from "../../src/service/grading/admission.js";

const LIMITS = { maxBatch: 1000, maxWaitingRequests: 10, maxWaitingItems: 1500 };

function submit(
  admission: Admission,
  name: string,
  items: number,
  ran: string[],
  signal = new AbortController().signal,
) {
  const step = async () => {
    ran.push(name);
    await tick();
  };
  return admission.admit(items, signal, ({ own, shared }) =>
    Promise.all(Array.from({ length: items }, () => own(() => shared(step)))),
  );
}

test("a single solution does not wait for a large batch", async () => {
  const admission = new Admission(LIMITS, 2, SharedCounts.create());
  const ran: string[] = [];
  await Promise.all([submit(admission, "batch", 1000, ran), submit(admission, "single", 1, ran)]);
  expect(ran.indexOf("single")).toBeLessThan(10);
});

test("a batch that does not fit is refused whole, and fits once the queue has emptied", async () => {
  const admission = new Admission(LIMITS, 2, SharedCounts.create());
  const ran: string[] = [];
  const first = submit(admission, "first", 1000, ran);
  await expect(submit(admission, "second", 1000, ran)).rejects.toMatchObject({ code: "overloaded" });
  await first;
  expect(ran).not.toContain("second");
  expect(await submit(admission, "second", 1000, ran)).toHaveLength(1000);
});

test("the waiting work of a client that has gone never runs", async () => {
  const admission = new Admission(LIMITS, 2, SharedCounts.create());
  const ran: string[] = [];
  const gone = new AbortController();
  const batch = submit(admission, "gone", 1000, ran, gone.signal);
  gone.abort(new Error("gone"));
  await expect(batch).rejects.toThrow("gone");
  await submit(admission, "next", 20, ran);
  expect(ran.length).toBeLessThan(30);
  expect(admission.open).toEqual({ requests: 0, items: 0 });
});
