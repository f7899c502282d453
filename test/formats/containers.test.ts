import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { stringifyJson } from "../../src/domain/json.js";
import { parseRow } from "../../src/formats/columns.js";
import { jsonPieces } from "../../src/formats/containers/json-pieces.js";
import { schemaOf } from "../../src/formats/containers/parquet-types.js";
import { readRows } from "../../src/formats/containers/read-rows.js";
import { readSolutions } from "../../src/formats/read-solutions.js";
import { folder, problemsIn, readAll, save, saveAs, saveRows } from "./files.js";

const ROWS = [1, 2].map((n) => ({ id: `p${n}`, tests: [{ input: `é😀\0 "}{\\${n}\r\n`, output: "\ud800\u2028" }] }));
const LINES = ROWS.map((row) => JSON.stringify(row));
const JSONL = `${LINES.join("\n")}\n`;
const utf16 = (text: string) => Buffer.from(text, "utf16le");

async function rowsIn(path: string) {
  const rows = [];
  for await (const row of readRows({ name: "f", path })) rows.push("row" in row ? row.row : parseRow(row));
  return rows;
}

describe("files as people save them", () => {
  test.each(
    Object.entries({
      "a BOM": `\ufeff${JSONL}`,
      "a BOM on each line": LINES.map((line) => `\ufeff${line}\n`).join(""),
      "CRLF and blank lines": `\r\n${LINES.join("\r\n \r\n")}\r\n\r\n`,
      "CR alone": LINES.join("\r"),
      "UTF-16": utf16(`\ufeff${JSONL}`),
      "big-endian UTF-16": utf16(`\ufeff${JSONL}`).swap16(),
      "an array": JSON.stringify(ROWS),
      "a pretty-printed array": `\ufeff${JSON.stringify(ROWS, null, 2)}`,
      "pretty-printed objects": ROWS.map((row) => JSON.stringify(row, null, "\t")).join("\n"),
      "lines that end in commas": LINES.join(",\n"),
      "gzip in two members": Buffer.concat(LINES.map((line) => gzipSync(`${line}\n`))),
      "gzipped UTF-16": gzipSync(utf16(`\ufeff${JSONL}`)),
    }),
  )("%s", async (_, content) => {
    expect(await problemsIn(save(content))).toEqual(ROWS.map((row) => ({ ...row, solutions: [] })));
  });

  test("numeric ids and long integers keep every digit", async () => {
    const row = (id: string) =>
      `{"id":${id},"entry_point":"f","tests":[{"args":[2.0],"expected":${"9".repeat(30)}}]}\n`;
    const problems = await problemsIn(save(row("7") + row("8.0") + row("12345678901234567890")));
    expect(problems.map(({ id }) => id)).toEqual(["7", "8", "12345678901234567890"]);
    expect(problems[0].tests).toEqual([{ args: [{ $float: "2.0" }], expected: { $int: "9".repeat(30) } }]);
  });

  test("a data frame's nulls are missing fields", async () => {
    const tests = [{ input: null, args: [], kwargs: null, expected: null, script: null }];
    const [problem] = await problemsIn(
      saveRows({ id: "a", entry_point: "f", statement: null, tests, solutions: [{ code: "x", label: null }] }),
    );
    expect(problem).toEqual({
      id: "a",
      entry_point: "f",
      tests: [{ args: [], expected: null }],
      solutions: [{ language: "python", code: "x" }],
    });
  });

  test("a folder of shards is read in the order of their numbers", async () => {
    save(LINES[1], "shards/part-10.jsonl");
    save(gzipSync(LINES[0]), "shards/part-9.jsonl.gz");
    for (const name of ["README.md", "dataset_info.json", ".cache/x.json"]) save("{}", `shards/${name}`);
    expect((await problemsIn(join(folder, "shards"))).map(({ id }) => id)).toEqual(["p1", "p2"]);
  });

  test("rows may be longer than a chunk", async () => {
    const rows = [{ text: '"\\'.repeat(400_000) }, { text: "é".repeat(700_000) }];
    expect(await rowsIn(saveRows(...rows))).toEqual(rows);
    expect(await rowsIn(save(JSON.stringify(rows)))).toEqual(rows);
  });

  test("any rows read the same in every JSON layout", async () => {
    const row = fc.record({
      text: fc.string({ unit: "binary-ascii" }),
      list: fc.array(fc.record({ text: fc.string() }), { maxLength: 3 }),
    });
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 1 }),
      fc.nat(2),
      fc.boolean(),
      async (rows, indent, list) => {
        const show = (data) => JSON.stringify(data, null, indent);
        expect(await rowsIn(save(list ? show(rows) : rows.map(show).join("\n")))).toEqual(rows);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe("bad files", () => {
  test.each([
    [`${JSONL}\n{"id": "x", "tests": [{"input": 1}]}`, /, line 4: tests\[0\]: a test needs/],
    [`{"id": "x", "tests": [\n${JSONL}`, /, line 1: broken JSON/],
    [`[\n${LINES[0]},\n{"id": "x"}]`, /, line 3, item 2: tests: missing/],
    [`[${LINES[0]},`, /before its list is closed/],
    [Buffer.from('{"id": "caf\xe9"}', "latin1"), /line 1: the text is not UTF-8/],
    [utf16(JSONL), /: the text is not UTF-8/],
    [gzipSync(JSONL).subarray(0, 40), /gzip data is broken or cut off/],
    [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]), /zstd: unpack it first/],
    ["version https://git-lfs.example/spec/v1\n", /Git LFS pointer/],
    ["PAR1 and then nothing", /Parquet data is broken or cut off/],
    ['{"colour": "red", "size": 1}', /no known format has these columns: colour, size/],
    ['{"task_id": "a", "completion": "pass"}', /give the file with --solutions/],
    ['{"task_id": "a", "prompt": "", "test": ""}', /entry_point: missing/],
    ['{"id": "a", "tests": []}', /at least one test/],
    ["7", /must be a JSON object/],
  ])("%#: the error names the cause", async (content, message) => {
    await expect(problemsIn(save(content))).rejects.toThrow(message);
  });

  test("a broken line costs only itself", async () => {
    const results = await readAll(save(`{"id": "x", "tests": [\n${JSONL}`));
    expect(results.map(({ problem }) => problem?.id)).toEqual([undefined, "p1", "p2"]);
  });
});

describe("Parquet", () => {
  test.each(["SNAPPY", "GZIP"])("rows that span pages and groups come whole, with %s", async (codec) => {
    const text = { kind: "text" };
    const type = {
      kind: "struct",
      fields: new Map([
        ["input", { kind: "list", item: text }],
        ["note", text],
      ]),
    };
    const schema = [{ name: "root", num_children: 2 }, ...schemaOf("name", text), ...schemaOf("tests", type)];
    const maybe = (arbitrary) => fc.option(arbitrary, { freq: 4 });
    const word = maybe(fc.oneof(fc.constant("\ufeffsame"), fc.string({ maxLength: 40 })));
    const row = fc.record({ name: word, tests: maybe(fc.record({ input: maybe(fc.array(word)), note: word })) });
    const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 60, size: "max" }), async (rows) => {
      const columnData = ["name", "tests"].map((name) => ({ name, data: rows.map((it) => it[name]) }));
      const compressors = { GZIP: (bytes) => gzipSync(bytes) };
      const file = parquetWriteBuffer({ columnData, schema, codec, compressors, pageSize: 64, rowGroupSize: 25 });
      expect(await rowsIn(save(Buffer.from(file)))).toEqual(rows);
    });
    await fc.assert(property, { seed: 2, numRuns: 20 });
  });

  test("a file that pyarrow wrote with zstd", async () => {
    const rows = await rowsIn(save(readFileSync(new URL("pyarrow-zstd.parquet", import.meta.url))));
    expect(rows).toEqual(
      [0, 1, 2].map((n) => ({ big: { $int: `${2n ** 62n + BigInt(n)}` }, words: Array(n).fill("a") })),
    );
  });

  test("a column whose cells disagree is written as text", async () => {
    const rows = [
      { id: 1, score: 1, meta: {} },
      { id: "b", score: 0.5, late: [true] },
    ];
    expect(await rowsIn(await saveAs("parquet", rows))).toEqual([
      { id: "1", score: 1, meta: "{}", late: null },
      { id: "b", score: 0.5, meta: null, late: [true] },
    ]);
  });
});

test("a solutions file may use either name for each field", async () => {
  const path = saveRows(
    { task_id: 3, solution: "a", language: "py3" },
    { problem_id: "b", completion: "", label: "wrong" },
  );
  expect(await readSolutions(path)).toMatchObject([
    { problem_id: "3", code: "a", language: "python" },
    { problem_id: "b", completion: "", label: "wrong" },
  ]);
  await expect(readSolutions(saveRows({ problem_id: "a" }))).rejects.toThrow(/line 1: code: missing/);
  await expect(readSolutions(saveRows({ problem_id: "a", code: "", language: "kotlin" }))).rejects.toThrow(
    /language: kotlin/,
  );
});

test("a row written in pieces is the row written whole", () => {
  const tag = fc.constantFrom({ $int: "18446744073709551616" }, { $float: "2.0" }, { $tuple: ["a", { $int: "1" }] });
  const row = fc.record({ any: fc.jsonValue(), text: fc.string({ unit: "binary" }), tags: fc.array(tag) });
  const holds = (value, size) => {
    expect([...jsonPieces(value, stringifyJson, size)].join("")).toBe(stringifyJson(value));
  };
  fc.assert(fc.property(row, fc.integer({ min: 1, max: 12 }), holds), { seed: 1 });
});
