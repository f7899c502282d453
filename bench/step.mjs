import { percentile, printTable, timeEach } from "./figures.mjs";
import { withProduct } from "./product.mjs";
import { withPeakMemory } from "./usage.mjs";
import { cycle, freshCopy, functionsWorkload, stdioWorkload } from "./workloads.mjs";

const GROUP = 8;
const TESTS = 40;
const ENDLESS_EVERY = 512;
const IN_FLIGHT = 64;

function completionOf(code) {
  const thought = "Let me go through the limits and the edge cases first. ".repeat(60);
  return `<think>${thought}</think>\nHere is a solution.\n\n\`\`\`python\n${freshCopy(code)}\`\`\`\n`;
}

/** It spins in the function where there is one, so that each test meets the loop for itself. */
function endless({ problem, code }) {
  const body = new RegExp(`^( *)def ${problem.entry_point}\\(.*\\n`, "m");
  return problem.entry_point ? code.replace(body, "$&$1    while True: pass\n") : "while True: pass";
}

function requestsOf(problems, solutions, count) {
  const groups = problems
    .map((problem) => solutions.filter((solution) => solution.problem === problem))
    .filter((group) => group.length > 0);
  return Array.from({ length: count }, (_, at) => {
    const nth = Math.floor(at / GROUP);
    const group = groups[nth % groups.length];
    const solution = group[(Math.floor(nth / groups.length) * GROUP + (at % GROUP)) % group.length];
    const code = at % ENDLESS_EVERY === ENDLESS_EVERY / 2 ? endless(solution) : solution.code;
    return { problem: `step:${solution.problem.id}@0`, completion: completionOf(code) };
  });
}

export default async function step({ corpus, size = 2048 }) {
  // A corpus keeps its function tests in one script for each problem, which cannot be brought to a given number.
  const workloads = corpus ? [stdioWorkload(corpus)] : [functionsWorkload(), stdioWorkload()];
  const problems = workloads.flatMap((workload) => workload.problems);
  const solutions = workloads.flatMap((workload) => workload.solutions);
  const requests = requestsOf(problems, solutions, size);
  const rows = problems.map((problem) => ({ ...problem, tests: cycle(problem.tests, TESTS) }));
  await withProduct(async (product) => {
    await product.import("step", rows);
    const pid = await product.serve();
    const run = await withPeakMemory(pid, () => timeEach(requests, IN_FLIGHT, (item) => product.grade(item)));
    const count = (verdict) => run.results.filter((reply) => reply.verdict === verdict).length;
    printTable([
      {
        completions: size,
        tests: run.results.flatMap((reply) => reply.tests).length,
        accepted: count("accepted"),
        "timed out": count("time_limit"),
        seconds: run.seconds,
        "p50 ms": percentile(run.latencies, 50),
        "p99 ms": percentile(run.latencies, 99),
        "peak MB": run.peakMb,
      },
    ]);
  });
}
