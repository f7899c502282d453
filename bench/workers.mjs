import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { printTable } from "./figures.mjs";
import { withProduct } from "./product.mjs";
import { cycle, evolveWorkload } from "./workloads.mjs";

const POLL_MS = 250;

/** The cores that this process may use, which in a container need not start at 0. */
function allowedCores() {
  const [, ranges] = /^Cpus_allowed_list:\s*(\S+)/m.exec(readFileSync("/proc/self/status", "utf8"));
  return ranges.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, at) => String(first + at));
  });
}

/** A database of its own keeps the benchmark's workers away from real jobs, and real workers away from its job. */
async function withScratchDatabase(serverUrl, action) {
  const url = new URL(serverUrl);
  const name = `nearmiss_bench_${randomBytes(6).toString("hex")}`;
  url.pathname = name;
  const client = new pg.Client(serverUrl);
  await client.connect();
  try {
    await client.query(`create database ${name}`);
    return await action(url.href).finally(() => client.query(`drop database ${name} with (force)`));
  } finally {
    await client.end();
  }
}

async function evolveOn(product, cores, problems) {
  await product.import("bench", problems);
  await product.serve("--no-worker");
  const workers = cores.map((core) => product.start(["worker"], core));
  for (const worker of workers) await worker.until(() => worker.output().includes("working on jobs"));
  const lost = Promise.race(workers.map((worker) => worker.exit.then(() => worker)));
  const start = performance.now();
  let job = await product.call("/jobs", { dataset: "bench" });
  while (job.state === "running") {
    const worker = await Promise.race([lost, sleep(POLL_MS)]);
    if (worker) throw await worker.failure();
    job = await product.call(`/jobs/${job.id}`);
  }
  const seconds = (performance.now() - start) / 1000;
  if (job.problems.done < problems.length)
    throw new Error(`the job left problems undone: ${JSON.stringify(job.problems)}`);
  const file = join(product.folder, "evolved.jsonl");
  await product.run("export", "bench", "--out", file);
  return { seconds, suites: readFileSync(file, "utf8") };
}

export default async function workers({ corpus, size = 48 }) {
  const serverUrl = process.env.DATABASE_URL;
  if (!serverUrl) throw new Error("workers needs DATABASE_URL: a PostgreSQL on which it may create a database");
  const cores = process.platform === "linux" ? allowedCores() : [];
  if (cores.length < 2) throw new Error("workers needs Linux and two cores");
  const problems = cycle(evolveWorkload(corpus), size).map((problem, at) => ({
    ...problem,
    id: `${problem.id}-${at}`,
  }));
  const runs = [];
  for (const count of [1, 2]) {
    const evolve = (product) => evolveOn(product, cores.slice(0, count), problems);
    const settings = (url) => ({ DATABASE_URL: url, NEARMISS_WORKERS: "1" });
    runs.push(await withScratchDatabase(serverUrl, (url) => withProduct(evolve, settings(url))));
  }
  printTable(
    runs.map(({ seconds }, at) => ({
      workers: at + 1,
      problems: size,
      seconds,
      "times one worker": (runs[0].seconds / seconds).toFixed(2),
    })),
  );
  if (runs[0].suites !== runs[1].suites) throw new Error("one worker and two gave different suites");
}
