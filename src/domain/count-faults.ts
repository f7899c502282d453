import type { FaultReport } from "./evolve-report.js";

/** A reported mutant stands for all that behave as it does. */
export function countFaults(faults: FaultReport[]): number {
  return faults.reduce((sum, { copies = 1 }) => sum + copies, 0);
}
