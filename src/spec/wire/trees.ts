/**
 * A binary tree is held as its values from left to right, each with a depth: the root of any stretch is its least deep
 * node, or the middle one of those. So every list is some tree, and a sorted one is a search tree.
 */
import type { Value } from "../../domain/value.js";

/** Deeper nodes count as this deep, which keeps a large tree within reach of recursive solutions. */
export const TREE_DEPTHS = Array.from({ length: 10 }, (_, depth) => String(depth));

interface TreeNode {
  value: Value;
  depth: number;
  children: (TreeNode | undefined)[];
}

/** From level order, with null for a missing child, to rows of a value and a depth. */
export function treeRows(levels: Value[]): [Value, number][] | undefined {
  const [first = null, ...rest] = levels;
  if (first === null) return rest.length ? undefined : [];
  const nodes: TreeNode[] = [{ value: first, depth: 0, children: [] }];
  for (const [at, value] of rest.entries()) {
    const parent = nodes[at >> 1];
    if (!parent) return undefined;
    const child = value === null ? undefined : { value, depth: parent.depth + 1, children: [] };
    parent.children.push(child);
    if (child) nodes.push(child);
  }
  const rows: [Value, number][] = [];
  const above: TreeNode[] = [];
  for (let node = nodes[0]; node || above.length; node = node.children[1]) {
    for (; node; node = node.children[0]) above.push(node);
    node = above.pop() as TreeNode;
    rows.push([node.value, Math.min(node.depth, TREE_DEPTHS.length - 1)]);
  }
  return rows;
}

export function treeLevels(rows: Value[][]): Value[] {
  const levels: Value[] = [];
  const stretches = [rows];
  for (const stretch of stretches) {
    const least = stretch.reduce((depth, row) => Math.min(depth, Number(row[1])), Number.POSITIVE_INFINITY);
    const roots = [...stretch.keys()].filter((at) => Number(stretch[at]?.[1]) === least);
    const root = roots[roots.length >> 1];
    levels.push(root === undefined ? null : (stretch[root]?.[0] ?? null));
    if (root !== undefined) stretches.push(stretch.slice(0, root), stretch.slice(root + 1));
  }
  return levels.slice(0, levels.findLastIndex((value) => value !== null) + 1);
}
