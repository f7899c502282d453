import { readdirSync, readFileSync } from "node:fs";

const SAMPLE_MS = 500;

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

function treeOf(root) {
  const parents = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => [Number(pid), Number(/.*\) \S (\d+)/s.exec(readProc(pid, "stat"))?.[1])]);
  const tree = [root];
  for (const pid of tree) tree.push(...parents.filter(([, parent]) => parent === pid).map(([child]) => child));
  return tree;
}

/** The megabytes that a process and all its descendants hold. NaN on a system with no /proc. */
export function treeMegabytes(root) {
  if (process.platform !== "linux") return Number.NaN;
  return treeOf(root).reduce((sum, pid) => sum + kilobytesOf(pid), 0) / 1024;
}

/** The CPU time of a process and all its descendants, ended ones too, from ticks of 10 ms. It needs /proc. */
export function treeCpuMs(root) {
  const ticks = treeOf(root).flatMap((pid) => readProc(pid, "stat").split(") ").at(-1).split(" ").slice(11, 15));
  return 10 * ticks.reduce((sum, count) => sum + Number(count), 0);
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
