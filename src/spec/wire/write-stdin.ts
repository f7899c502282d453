import { evaluate } from "../expression.js";
import type { Format, Loop, Node, Path, Scalar, Values, Variable, Word } from "../model.js";
import { showDecimal } from "../show-rule.js";
import { lookupIn, valueAt } from "../values.js";
import { repeatsLines } from "./read-stdin.js";

function showScalar(value: Scalar, { places, width = 0 }: Variable): string {
  return typeof value === "string" ? value : showDecimal(value, places).padStart(width, "0");
}

export function writeStdin({ layout, variables }: Format, values: Values): string {
  const pieces: string[] = [];
  let opening: Loop | undefined;

  function writeWord(node: Word, path: Path): void {
    if (node.hidden) return;
    if (pieces.length) pieces.push((opening ?? node).newLine ? "\n" : " ");
    opening = undefined;
    for (const part of node.parts) {
      if ("literal" in part) pieces.push(part.literal);
      else pieces.push(showScalar(valueAt(values, part.name, path) ?? "", variables.get(part.name) as Variable));
    }
  }

  function write(nodes: readonly Node[], path: Path): void {
    for (const node of nodes) {
      if (node.kind === "word") writeWord(node, path);
      else if (node.kind === "choice") write(node.options.get(String(valueAt(values, node.on, path))) ?? [], path);
      else {
        const count = Number(evaluate(node.count, lookupIn(values, path))?.[0] ?? 0n);
        if (count > 0) opening ??= node;
        // An empty array still has its line, which solutions read.
        else if (node.newLine && !repeatsLines(node)) pieces.push("\n");
        for (let turn = 0; turn < count; turn++) write(node.body, [...path, turn]);
        if (node.until) pieces.push(pieces.length ? `\n${node.until}` : node.until);
      }
    }
  }

  write(layout, []);
  return `${pieces.join("")}\n`;
}
