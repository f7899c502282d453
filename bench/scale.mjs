import { createRandom } from "../dist/domain/random.js";
import { chunks, printTable, timeEach } from "./figures.mjs";
import { withProduct } from "./product.mjs";
import { treeMegabytes, withCpuTime } from "./usage.mjs";
import { cycle, freshCopy, functionsWorkload, gradeRequest } from "./workloads.mjs";

const WORKERS = 32;
const GROUP = 8;

/** A verl row of 2 MB, with a group of rollouts that each carry it. */
function largeGroup(random) {
  const lists = Array.from({ length: 10 }, () => Array.from({ length: 20_000 }, () => random.int(1e8, 1e9)));
  const row = { inputs: lists.map((list) => list.join(" ")), outputs: lists.map(([first]) => `${first}`) };
  const ground_truth = JSON.stringify(row);
  return Array.from({ length: GROUP }, () => ({ ground_truth, code: freshCopy("print(input().split()[0])") }));
}

/**
 * How many cores one server could keep busy: the CPU time of all its processes over that of its busiest thread. That
 * needs no large machine, since each thread's share of the work is the same on any.
 */
export default async function scale({ corpus, size = 4000 }) {
  const { problems, solutions } = functionsWorkload(corpus);
  const workers = Math.min(WORKERS, size);
  const random = createRandom(1);
  const small = () => cycle(solutions, size).map((solution) => gradeRequest("functions", solution));
  const large = () => Array.from({ length: Math.ceil(size / 100) }, () => largeGroup(random));
  await withProduct(
    async (product) => {
      await product.import("functions", problems);
      const pid = await product.serve();
      const [single, batch] = [(item) => product.grade(item), (items) => product.gradeBatch(items)];
      const ways = [
        ["functions to /grade", small, 2 * workers, single],
        ["functions in batches of 256", () => chunks(small(), 256), 8, batch],
        ["groups with a row of 2 MB", large, 8, batch],
      ];
      await timeEach(small(), 2 * workers, single);
      const rows = [];
      for (const [work, make, width, send] of ways) {
        const requests = make();
        const { cpuMs, busiestMs } = await withCpuTime(pid, () => timeEach(requests, width, send));
        const cost = { "CPU ms a grade": cpuMs / requests.flat().length, "cores fed": cpuMs / busiestMs };
        rows.push({ work, ...cost, MB: Math.round(treeMegabytes(pid)) });
      }
      console.log(`One server with ${workers} workers\n`);
      printTable(rows);
    },
    { NEARMISS_WORKERS: String(workers) },
  );
}
