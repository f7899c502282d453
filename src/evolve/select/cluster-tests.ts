/** Signatures that share at least this much of their kills (Jaccard) are near. */
const NEAR = 0.75;

function similarity(a: number[], b: Set<number>): number {
  const shared = a.filter((row) => b.has(row)).length;
  const all = a.length + b.size - shared;
  return all ? shared / all : 1;
}

/** A cluster number for each signature. Each joins the nearest earlier leader that is near, or leads a new cluster. */
export function clusterSignatures(signatures: number[][]): number[] {
  const leaders: Set<number>[] = [];
  const decided = new Map<string, number>();
  return signatures.map((kills) => {
    const scores = leaders.map((leader) => similarity(kills, leader));
    const top = scores.reduce((most, score) => Math.max(most, score), 0);
    const cluster = decided.get(kills.join()) ?? (top >= NEAR ? scores.indexOf(top) : leaders.push(new Set(kills)) - 1);
    decided.set(kills.join(), cluster);
    return cluster;
  });
}
