import { percentile, printTable, timeEach } from "./figures.mjs";
import { withProduct } from "./product.mjs";

const LIMIT_MS = 500;

/** A fixed amount of work, so that a busy machine can make it dearer. */
function request(turns, copy) {
  const problem = { time_limit_ms: LIMIT_MS, tests: [{ input: "", output: "done" }] };
  return { problem, code: `n = 0\nfor i in range(${turns}): n += i * i\nprint("done") # ${copy}` };
}

const cpuOf = ({ tests }) => tests[0].cpu_ms;

export default async function load({ size = 256 }) {
  await withProduct(async (product) => {
    await product.serve();
    const gradeAll = async (turns, count, width) => {
      const requests = Array.from({ length: count }, (_, copy) => request(turns, `${copy} of ${width}`));
      return (await timeEach(requests, width, (item) => product.grade(item))).results;
    };
    const probe = percentile((await gradeAll(500_000, 9, 1)).map(cpuOf), 50);
    const turns = Math.round((500_000 * LIMIT_MS) / 2 / probe);
    const rows = [];
    for (const [count, width] of [
      [9, 1],
      [size, size],
    ]) {
      const replies = await gradeAll(turns, count, width);
      rows.push({
        copies: count,
        "at once": width,
        accepted: replies.filter(({ verdict }) => verdict === "accepted").length,
        "median CPU ms": percentile(replies.map(cpuOf), 50),
        "most CPU ms": Math.max(...replies.map(cpuOf)),
      });
    }
    printTable(rows);
  });
}
