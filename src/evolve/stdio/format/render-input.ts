import { evaluate, magnitude, showExpression } from "../expression.js";
import type { Format, Loop, Node, Path, Scalar, Values, Variable, Word } from "../model.js";
import { lookupIn, valueAt } from "../values.js";

export function showScalar(value: Scalar, { places, width }: Variable): string {
  if (typeof value === "string" || !(places || width)) return String(value);
  const digits = String(magnitude(value)).padStart(width ?? places + 1, "0");
  return (value < 0n ? "-" : "") + (places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits);
}

export function renderInput({ layout, variables }: Format, values: Values): string {
  const pieces: string[] = [];
  let opening: Loop | undefined;

  function writeWord(node: Word, path: Path): void {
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
      }
    }
  }

  write(layout, []);
  return `${pieces.join("")}\n`;
}

function repeatsLines({ body: [first] }: Loop): boolean {
  return first?.kind !== "choice" && first?.newLine === true;
}

function showNode(node: Node): string {
  if (node.kind === "choice")
    return `{${[...node.options].map(([tag, body]) => `${tag}: ${showLayout(body)}`).join("; ")}}`;
  if (node.kind === "word") return node.parts.map((part) => ("name" in part ? part.name : part.literal)).join("");
  const times = node.cases ? "cases of" : repeatsLines(node) ? "lines of" : "×";
  return `${showExpression(node.count, true)} ${times} (${showLayout(node.body)})`;
}

/** A layout on one line, with `/` for a line break: `n m / m lines of (u v)`. */
export function showLayout(nodes: readonly Node[]): string {
  return nodes
    .map((node, place) =>
      place > 0 && node.kind !== "choice" && node.newLine ? `/ ${showNode(node)}` : showNode(node),
    )
    .join(" ");
}
