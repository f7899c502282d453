import { readdirSync, readFileSync } from "node:fs";
import { sum } from "./figures.mjs";

const SAMPLE_MS = 500;
const TICK_MS = 10;

/** Empty where the process has ended or hides the file. */
function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** The proportional set size counts a page that forks share once. The resident size is the fallback, and overstates. */
function kilobytesOf(pid) {
  const found =
    /^Pss:\s+(\d+)/m.exec(readProc(pid, "smaps_rollup")) ?? /^VmRSS:\s+(\d+)/m.exec(readProc(pid, "status"));
  return Number(found?.[1] ?? 0);
}

/** A process and all its descendants. Empty on a system with no /proc. */
function treeOf(root) {
  if (process.platform !== "linux") return [];
  const parents = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => [Number(pid), Number(/.*\) \S (\d+)/s.exec(readProc(pid, "stat"))?.[1])]);
  const tree = [root];
  for (const pid of tree) tree.push(...parents.filter(([, parent]) => parent === pid).map(([child]) => child));
  return tree;
}

/** The megabytes that a process and all its descendants hold. */
export function treeMegabytes(root) {
  return sum(treeOf(root).map(kilobytesOf)) / 1024;
}

/** From a `stat` file: the task's own CPU time, and that of the children that it has waited for. */
function cpuMsIn(stat) {
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [own, reaped] = [11, 13].map((at) => TICK_MS * sum(fields.slice(at, at + 2).map(Number)));
  return { own, all: own + reaped };
}

/** The CPU time of a process and all its descendants, ended ones too. */
export function treeCpuMs(root) {
  return sum(treeOf(root).map((pid) => cpuMsIn(readProc(pid, "stat")).all));
}

function cpuTimeOf(root) {
  const threads = readdirSync(`/proc/${root}/task`);
  return {
    all: treeCpuMs(root),
    threads: new Map(threads.map((thread) => [thread, cpuMsIn(readProc(root, `task/${thread}/stat`)).own])),
  };
}

/** The CPU time that the whole tree used during `action`, and that of the root's busiest thread. */
export async function withCpuTime(root, action) {
  const before = cpuTimeOf(root);
  await action();
  const { all, threads } = cpuTimeOf(root);
  const each = [...threads].map(([thread, ms]) => ms - (before.threads.get(thread) ?? 0));
  return { cpuMs: all - before.all, busiestMs: Math.max(...each) };
}

/** The result of `action`, with the most memory that the tree was seen to hold as `peakMb`. */
export async function withPeakMemory(root, action) {
  let peakMb = 0;
  const sample = () => {
    peakMb = Math.max(peakMb, treeMegabytes(root));
  };
  const timer = setInterval(sample, SAMPLE_MS).unref();
  try {
    const result = await action();
    sample();
    return { ...result, peakMb };
  } finally {
    clearInterval(timer);
  }
}
