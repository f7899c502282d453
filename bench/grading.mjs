import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { pythonArguments, pythonLiteral } from "../dist/domain/python-literal.js";
import { chunks, percentile, printTable, sum, timeEach } from "./figures.mjs";
import { withProduct } from "./product.mjs";
import scale from "./scale.mjs";
import { treeMegabytes, withPeakMemory } from "./usage.mjs";
import { cycle, functionsWorkload, gradeRequest, stdioWorkload } from "./workloads.mjs";

const BASELINE = fileURLToPath(new URL("baseline.py", import.meta.url));
const PYTHON = process.env.NEARMISS_PYTHON || "python3";
const FRESH = "fresh interpreter";
const CORES = availableParallelism();
const TURNS = 3;
const BATCH_ITEMS = 1024;

/** One run for all of a function's tests, and one for each stdio test. */
function baselineJob({ problem, code }) {
  const { entry_point: name, test, tests } = problem;
  if (!name) return { program: code, runs: tests };
  const callee = /^class Solution\b/m.test(code) ? `Solution().${name}` : name;
  const checks = test
    ? [test, `check(${name})`]
    : tests.map(
        (one) => one.script ?? `assert ${callee}(${pythonArguments(one.args)}) == ${pythonLiteral(one.expected)}`,
      );
  return { program: [code, ...checks].join("\n"), runs: [{}] };
}

async function baseline(grader, python, solutions, folder) {
  const child = spawn(python, [BASELINE, grader, String(CORES)], { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  child.stdin.end(JSON.stringify(solutions.map(baselineJob)));
  return withPeakMemory(child.pid, () => json(child.stdout));
}

/** EvalPlus has no stdio problems. */
function peersFor(kind, python) {
  const installed = JSON.parse(execFileSync(python, [BASELINE], { encoding: "utf8" }));
  return installed.filter((name) => name !== FRESH && (kind === "functions" || name !== "EvalPlus"));
}

function gradersOf(product, pid, dataset, peersPython) {
  const unjailed = (name, python) => [name, (solutions) => baseline(name, python, solutions, product.folder)];
  const requests = (solutions) => solutions.map((solution) => gradeRequest(dataset, solution));
  const served = (action) => async (solutions) => {
    const run = await withPeakMemory(pid, () => action(requests(solutions)));
    return { ...run, accepted: run.results.flat().map((reply) => reply.verdict === "accepted") };
  };
  return {
    ...Object.fromEntries([
      unjailed(FRESH, PYTHON),
      ...peersFor(dataset, peersPython).map((name) => unjailed(name, peersPython)),
    ]),
    "/grade": served((items) => timeEach(items, CORES, (item) => product.grade(item))),
    "/grade/batch": served(async (items) => ({
      ...(await timeEach(chunks(items, BATCH_ITEMS), 1, (batch) => product.gradeBatch(batch))),
      latencies: [],
    })),
  };
}

/** The graders take turns on the same solutions, so that a change in the machine's load meets them all. */
async function compare(graders, solutions) {
  const turns = chunks(solutions, Math.ceil(solutions.length / TURNS));
  await graders["/grade/batch"](turns[0]);
  const runs = Object.keys(graders).map(() => []);
  for (const turn of turns) {
    for (const [at, grader] of Object.values(graders).entries()) runs[at].push(await grader(turn));
  }
  return Object.keys(graders).map((grader, at) => {
    const latencies = runs[at].flatMap((run) => run.latencies);
    const ratios = runs[at].map((run, turn) => runs[0][turn].seconds / run.seconds);
    const [low, median, high] = [1, 50, 100].map((percent) => percentile(ratios, percent).toFixed(1));
    return {
      grader,
      accepted: runs[at].flatMap((run) => run.accepted).filter(Boolean).length,
      "solutions/s": solutions.length / sum(runs[at].map((run) => run.seconds)),
      "times baseline": at === 0 ? "1" : `${median} (${low} to ${high})`,
      "batch is faster by": percentile(
        runs[at].map((run, turn) => run.seconds / runs.at(-1)[turn].seconds),
        50,
      ),
      "p50 ms": percentile(latencies, 50),
      "p99 ms": percentile(latencies, 99),
      "peak MB": Math.round(Math.max(...runs[at].map((run) => run.peakMb))) || undefined,
    };
  });
}

export default async function grading({ corpus, size, peers = PYTHON }) {
  const kinds = [
    { kind: "functions", count: size ?? 600, ...functionsWorkload(corpus) },
    { kind: "stdio", count: size ?? (corpus ? 60 : 300), ...stdioWorkload(corpus) },
  ];
  console.error("The other graders run solutions with no jail. Use this benchmark only on solutions that you trust.\n");
  await withProduct(async (product) => {
    for (const { kind, problems } of kinds) await product.import(kind, problems);
    const pid = await product.serve();
    console.log(`Idle server: ${treeMegabytes(pid).toFixed(0)} MB\n`);
    for (const { kind, count, solutions } of kinds) {
      console.log(`${kind}: ${count} solutions\n`);
      printTable(await compare(gradersOf(product, pid, kind, peers), cycle(solutions, count)));
    }
  });
  if (process.platform === "linux") await scale({ corpus, size });
}
