import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/domain/limits.js";
import { problemSchema } from "../../src/domain/problem.js";
import { attachPrograms, disableTest, enableTest, testId } from "../../src/store/curation.js";
import { deleteDataset, describeDataset, findDataset, listDatasets } from "../../src/store/datasets.js";
import { importDataset } from "../../src/store/import.js";
import { addLiveCounts, listSuspectTests, readLiveCounts } from "../../src/store/live-counts.js";
import { mergeSolutions } from "../../src/store/merge-solutions.js";
import { dropOldReplies, replyCache } from "../../src/store/model-replies.js";
import { listProblems } from "../../src/store/problem-list.js";
import { readProblem, streamProblems } from "../../src/store/problems.js";
import { keepRollouts, readRollouts } from "../../src/store/rollouts.js";
import { blobs, modelReplies } from "../../src/store/schema.js";
import { openStore, type Store } from "../../src/store/store.js";
import { resolveSuite } from "../../src/store/suites.js";
import { collect, createDatabase, DATABASES, importRows } from "./databases.js";

const testsOf = (...outputs: string[]) => outputs.map((output, at) => ({ input: `${at}`, output }));
const row = (id: string, ...outputs: string[]) => ({ id, tests: testsOf(...(outputs.length > 0 ? outputs : ["1"])) });
const python = (code: string, label?: "correct" | "wrong") => ({
  language: "python" as const,
  code,
  ...(label && { label }),
});

describe.each(DATABASES)("the %s store", (kind) => {
  let database: Awaited<ReturnType<typeof createDatabase>>;
  let store: Store;
  beforeAll(async () => {
    database = await createDatabase(kind);
    store = await openStore(database);
  });
  afterAll(async () => {
    await store.close();
    await database.drop();
  });
  const outputs = async (dataset: string, id: string, choice?: Parameters<typeof readProblem>[2]) =>
    (await readProblem(store, { dataset, id }, choice)).problem.tests.map((one) => "output" in one && one.output);

  test("gives back every character and digit, in import order", async () => {
    const odd = "\0 \ud800 \\u0000 '\"%_ {,} \u{1f600}";
    const args = [{ $int: "9".repeat(40) }, { $float: "2.0" }, odd];
    const rows = [
      { id: odd, statement: odd, tests: [{ args, expected: null }], solutions: [python(odd)], extra: { [odd]: odd } },
      ...Array.from({ length: 450 }, (_, at) => row(`${450 - at}`)),
    ];
    await importRows(store, "odd '\"\\ name", rows);
    const stored = await collect(streamProblems(store, "odd '\"\\ name"));
    expect(stored.map(({ problem }) => problem)).toEqual(rows.map((one) => problemSchema.parse(one)));
    expect((await listProblems(store, "odd '\"\\ name", { search: "\0" })).problems.map(({ id }) => id)).toEqual([odd]);
    expect(await collect(streamProblems(store, "odd '\"\\ name", { ids: [odd, "7"] }))).toHaveLength(2);
    await replyCache(store).put("key", { text: odd, cut_off: false, tokens: 1 });
    await replyCache(store).put("key", { text: "again", cut_off: false, tokens: 1 });
    expect((await replyCache(store).get("key"))?.text).toBe(odd);
  });

  test("a model's replies expire", async () => {
    const [cache, reply] = [replyCache(store), { text: "a", cut_off: false, tokens: 1 }];
    await cache.put("old", reply);
    await store.db.update(modelReplies).set({ created_at: new Date(0) });
    await cache.put("new", reply);
    await dropOldReplies(store);
    expect([await cache.get("old"), await cache.get("new")]).toEqual([undefined, reply]);
  });

  test("changed tests make a version, and the same ones make none", async () => {
    expect(await importRows(store, "v", [row("a", "1"), row("b")])).toMatchObject({ added: 2 });
    expect(await importRows(store, "v", [row("a", "1"), row("b")])).toMatchObject({
      added: 0,
      updated: 0,
      unchanged: 2,
    });
    expect(await importRows(store, "v", [row("c"), row("a", "2")])).toMatchObject({ added: 1, new_versions: 1 });
    expect(await importRows(store, "v", [{ ...row("a", "2"), statement: "new" }])).toMatchObject({
      updated: 1,
      new_versions: 0,
    });
    expect([await outputs("v", "a", "original"), await outputs("v", "a")]).toEqual([["1"], ["2"]]);
    expect((await listProblems(store, "v")).problems.map(({ id, latest }) => `${id}@${latest}`)).toEqual([
      "a@1",
      "b@0",
      "c@0",
    ]);
  });

  test("never uses a version number again, even after a delete", async () => {
    await importRows(store, "gone", [row("a", "1")]);
    await importRows(store, "gone", [row("a", "2")]);
    await deleteDataset(store, "gone");
    await expect(resolveSuite(store, { dataset: "gone", id: "a" })).rejects.toThrow('no dataset is named "gone"');
    await importRows(store, "gone", [row("a", "3"), row("b")]);
    await expect(resolveSuite(store, { dataset: "gone", id: "a", version: 0 })).rejects.toThrow(
      "its only version is 2",
    );
    await expect(resolveSuite(store, { dataset: "gone", id: "a", version: 1e20 })).rejects.toThrow("no version");
    await expect(resolveSuite(store, { dataset: "gone", id: "z" })).rejects.toThrow('has no problem "z"');
    expect(await outputs("gone", "a", "original")).toEqual(["3"]);
    expect((await resolveSuite(store, { dataset: "gone", id: "b" })).version).toBe(0);
  });

  test("an import is unseen until it ends, lets reads through, and leaves nothing if it fails", async () => {
    await importRows(store, "kept", [row("a", "1")]);
    const before = await store.db.$count(blobs);
    const failing = importDataset(store, "kept", {}, async (stage) => {
      await stage.addProblem(problemSchema.parse(row("a", "changed")));
      for (let at = 0; at < 600; at++) await stage.addProblem(problemSchema.parse(row(`new${at}`, `fresh${at}`)));
      expect(await store.db.$count(blobs)).toBeGreaterThan(before);
      expect(await outputs("kept", "a")).toEqual(["1"]);
      throw new Error("a bad row");
    });
    await expect(failing).rejects.toThrow("a bad row");
    expect((await describeDataset(store, "kept")).problems).toBe(1);
    expect(await store.db.$count(blobs)).toBe(before);
    await expect(importRows(store, "empty", [])).rejects.toThrow("nothing to import");
    expect((await listDatasets(store)).map(({ name }) => name)).not.toContain("empty");
  });

  test("a refused row does not spoil its import", async () => {
    const counts = await importDataset(store, "rows", {}, async (stage) => {
      const add = (given: unknown) => stage.addProblem(problemSchema.parse(given));
      expect([await add(row("a")), await add(row("a"))]).toEqual(["staged", "duplicate"]);
      await expect(add(row("a", "other"))).rejects.toMatchObject({ code: "invalid_input" });
      await expect(add(row("x".repeat(2000)))).rejects.toThrow("id: longer");
      await expect(add(row("big", "x".repeat(LIMITS.testBytes + 1)))).rejects.toThrow(
        "tests[0] is over the limit of 16 MB",
      );
      await expect(stage.addSolution("big", python("1"))).rejects.toMatchObject({ code: "not_found" });
    });
    expect(counts.added).toBe(1);
  });

  test("stores a large test once, until its last dataset goes", async () => {
    const large = "7".repeat(100_000);
    const copies = async () =>
      (await store.query("select count(*)::int from blobs where body like '%77777777%'", [], "array"))[0];
    await importRows(store, "one", [row("a", large), row("b", large, "2")]);
    await importRows(store, "two", [row("c", large, "3")]);
    expect(await copies()).toEqual([1]);
    await deleteDataset(store, "one");
    expect(await outputs("two", "c")).toEqual([large, "3"]);
    await deleteDataset(store, "two");
    expect(await copies()).toEqual([0]);
  });

  test("keeps the public mark of small and large tests, outside their identity", async () => {
    const hidden = testsOf("1", "8".repeat(100_000));
    const tests = hidden.map((one) => ({ ...one, public: true }));
    await importRows(store, "marked", [{ id: "a", tests }]);
    expect((await readProblem(store, { dataset: "marked", id: "a" })).problem.tests).toEqual(tests);
    expect(tests.map(testId)).toEqual(hidden.map(testId));
  });

  test("solutions files add up, and the same one adds nothing", async () => {
    await importRows(store, "s", [{ ...row("a"), solutions: [python("own", "correct")] }]);
    const attach = (...solutions: ReturnType<typeof python>[]) =>
      importDataset(store, "s", {}, async (stage) => {
        for (const solution of solutions) await stage.addSolution("a", solution);
      });
    expect(await attach(python("x"), python("x"))).toMatchObject({ updated: 1 });
    expect(await attach(python("y"), python("x", "wrong"))).toMatchObject({ updated: 1 });
    expect(await attach(python("x"), python("x"))).toMatchObject({ updated: 0, unchanged: 1 });
    const { problem } = await readProblem(store, { dataset: "s", id: "a" });
    expect(problem.solutions).toEqual([python("own", "correct"), python("x", "wrong"), python("x"), python("y")]);
  });

  test("a curator's changes make versions, are announced, and outlast an import", async () => {
    const ref = { dataset: "curated", id: "a" };
    const [, bad] = testsOf("1", "bad").map(testId) as [string, string];
    const checker = python("def check(input, output, expected): return True");
    await importRows(store, "curated", [row("a", "1", "bad")]);
    const listener = vi.fn();
    const stop = store.onChange(listener);
    expect([await disableTest(store, ref, bad, "illegal"), await disableTest(store, ref, bad)]).toEqual([1, 1]);
    stop();
    expect(listener.mock.calls).toEqual([[ref]]);
    await expect(disableTest(store, ref, testId({ input: "0", output: "1" }))).rejects.toThrow("last test");
    expect([await attachPrograms(store, ref, { checker }), await attachPrograms(store, ref, { checker })]).toEqual([
      2, 2,
    ]);
    await importRows(store, "curated", [row("a", "1", "bad", "3")]);
    expect([await outputs("curated", "a", 0), await outputs("curated", "a")]).toEqual([
      ["1", "bad"],
      ["1", "3"],
    ]);
    expect((await readProblem(store, ref)).problem.checker).toEqual(checker);
    await enableTest(store, ref, bad);
    expect(await outputs("curated", "a")).toEqual(["1", "3", "bad"]);
  });

  test("keeps the best rollouts, and counts live results", async () => {
    const ref = { dataset: "live", id: "a" };
    await importRows(store, "live", [row("a"), row("b"), row("c")]);
    const rollout = (passed: number) => ({ ...python(`print(${passed})`), version: 0, passed, total: 4 });
    await keepRollouts(store, ref, [1, 4, 3, 4].map(rollout), 2);
    const { key, revision } = await readProblem(store, ref);
    await keepRollouts(store, ref, [2, 4].map(rollout), 2);
    expect((await readRollouts(store, key)).map(({ passed }) => passed).sort()).toEqual([3, 4]);
    expect((await readProblem(store, ref)).revision).toBe(revision);

    const never = { ...ref, version: 0, graded: 5, accepted: 0, passRateSum: 2.5, soleFailures: new Map([[0, 5]]) };
    const always = { ...never, id: "b", accepted: 5, soleFailures: new Map() };
    await addLiveCounts(store, [never, always, { ...never, version: 9 }, { ...never, id: "deleted" }]);
    await addLiveCounts(store, [never]);
    expect(await readLiveCounts(store, key)).toEqual([
      { version: 0, graded: 10, accepted: 0, mean_pass_rate: 0.5, sole_failures: [{ test: 0, failures: 10 }] },
    ]);
    expect(await listSuspectTests(store, await findDataset(store, "live"))).toMatchObject([
      { problem_id: "a", position: 0 },
    ]);
    const ids = async (query: object) => (await listProblems(store, "live", query)).problems.map(({ id }) => id);
    expect([await ids({ solved: "never" }), await ids({ solved: "always" })]).toEqual([["a"], ["b"]]);
    expect(await ids({ sort: "pass_rate", order: "desc" })).toEqual(["b", "a", "c"]);
    expect([await ids({ min_pass_rate: 0.5 }), await ids({ offset: 1, limit: 1 }), await ids({ search: "%" })]).toEqual(
      [["b"], ["b"], []],
    );
  });

  test("a failed query's error does not quote its parameters", async () => {
    const insert = () => store.db.insert(blobs).values({ hash: "twice", body: "a secret test" });
    await insert();
    await expect(insert()).rejects.toThrow(/^duplicate key[^\n]*$/);
  });
});

test("merging the same solutions again changes nothing", () => {
  const list = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), fc.constantFrom("correct", "wrong", undefined)));
  const solutions = list.map((pairs) => pairs.map(([code, label]) => python(code, label)));
  const property = fc.property(solutions, solutions, (known, added) => {
    const merged = mergeSolutions(known, added);
    expect(mergeSolutions(merged, added)).toEqual(merged);
    expect(merged.slice(0, known.length).map(({ code }) => code)).toEqual(known.map(({ code }) => code));
  });
  fc.assert(property, { seed: 1 });
});
