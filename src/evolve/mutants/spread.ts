import type { Random } from "../../domain/random.js";
import { ancestors, type Node } from "../../grade/syntax-tree.js";
import type { Slip } from "./find-slips.js";

const MAX_CANDIDATES = 4000;

/** Yields slips best first: subtle operators lead, and each pick counts against its operator, node and statement. */
export function* spread(slips: readonly Slip[], random: Random): Generator<Slip> {
  const uses = new Map<Node | string, number>();
  const used = (key: Node | string): number => uses.get(key) ?? 0;
  const left = random
    .shuffled(slips)
    .slice(0, MAX_CANDIDATES)
    .map((slip) => ({
      slip,
      statement: ancestors(slip.node).find((node) => /statement$|declaration$|_clause$/.test(node.type)) ?? slip.node,
    }));

  while (left.length) {
    let best = { at: 0, cost: Number.POSITIVE_INFINITY };
    for (const [at, { slip, statement }] of left.entries()) {
      const cost = (2 + used(slip.operator.name) + used(statement) / 2 + 2 * used(slip.node)) / slip.operator.subtlety;
      if (cost < best.cost) best = { at, cost };
    }
    for (const { slip, statement } of left.splice(best.at, 1)) {
      for (const key of [slip.operator.name, slip.node, statement]) uses.set(key, used(key) + 1);
      yield slip;
    }
  }
}
