import { randomBytes } from "node:crypto";
import { createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { printTable, timeEach } from "./figures.mjs";
import { withProduct } from "./product.mjs";
import { withPeakMemory } from "./usage.mjs";

const MB = 1024 * 1024;
const LISTS = ["", "?sort=tests_after&order=desc", "?search=nothing-has-this", "?offset=4000"];

/** Random inputs, so that neither compression nor storing by hash makes them smaller. */
function* rows({ problems, tests, bytes }) {
  for (let at = 0; at < problems; at++) {
    const test = () => ({ input: randomBytes((bytes * 3) / 4).toString("base64"), output: String(bytes) });
    const solutions = [{ code: `print(len(input())) # ${at}`, language: "python", label: "correct" }];
    const statement = `Problem ${at}. ${"Print the length of the line. ".repeat(30)}`;
    yield `${JSON.stringify({ id: `p${at}`, statement, solutions, tests: Array.from({ length: tests }, test) })}\n`;
  }
}

async function measure(product, shape) {
  const file = join(product.folder, "problems.jsonl");
  await pipeline(rows(shape), createWriteStream(file));
  const command = product.start(["import", file, "--dataset", "bench"]);
  const run = await withPeakMemory(command.pid, () => timeEach([command], 1, ({ exit }) => exit));
  if (run.results[0] !== 0) throw await command.failure();
  await product.serve();
  const { latencies } = await timeEach(LISTS, 1, (query) => product.call(`/datasets/bench/problems${query}`));
  return {
    problems: shape.problems,
    "tests each": shape.tests,
    "file MB": statSync(file).size / MB,
    seconds: run.seconds,
    "peak MB": run.peakMb,
    "slowest list ms": Math.max(...latencies),
  };
}

export default async function importing({ size = 5120 }) {
  const shapes = [
    { problems: 5000, tests: 10, bytes: 100 },
    { problems: 50_000, tests: 10, bytes: 100 },
    { problems: 3, tests: 16, bytes: 15.5 * MB },
    { problems: size, tests: 16, bytes: MB / 16 },
  ];
  const table = [];
  for (const shape of shapes) {
    table.push(await withProduct((product) => measure(product, shape)));
    console.error(`${table.length} of ${shapes.length} files: ${table.at(-1).seconds.toFixed(0)} s`);
  }
  printTable(table);
}
