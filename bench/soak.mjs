import { chunks, printTable, timeEach } from "./figures.mjs";
import { withProduct } from "./product.mjs";
import { treeMegabytes, withPeakMemory } from "./usage.mjs";
import { cycle, functionsWorkload, gradeRequest, stdioWorkload } from "./workloads.mjs";

const STAGES = 10;
const BATCH_ITEMS = 64;
const BATCHES_IN_FLIGHT = 2;

export default async function soak({ corpus, size = 100_000 }) {
  const workloads = Object.entries({ functions: functionsWorkload(corpus), stdio: stdioWorkload(corpus) });
  const work = workloads.map(([dataset, { solutions }]) => solutions.map((solution) => [dataset, solution]));
  const [functions, stdio] = work.map((pairs) => cycle(pairs, size));
  const mixed = functions.map((pair, at) => (at % 4 === 3 ? stdio[Math.floor(at / 4)] : pair));
  await withProduct(async (product) => {
    for (const [dataset, { problems }] of workloads) await product.import(dataset, problems);
    const pid = await product.serve();
    const send = (batch) => product.gradeBatch(batch.map((pair) => gradeRequest(...pair)));
    const rows = [{ grades: 0, "grades/s": undefined, "peak MB": undefined, "MB after": treeMegabytes(pid) }];
    for (const stage of chunks(mixed, Math.ceil(size / STAGES))) {
      const run = await withPeakMemory(pid, () => timeEach(chunks(stage, BATCH_ITEMS), BATCHES_IN_FLIGHT, send));
      const grades = rows.at(-1).grades + stage.length;
      const after = treeMegabytes(pid);
      rows.push({ grades, "grades/s": stage.length / run.seconds, "peak MB": run.peakMb, "MB after": after });
      console.error(`${grades} of ${size} grades: ${after.toFixed(0)} MB`);
    }
    printTable(rows);
  });
}
