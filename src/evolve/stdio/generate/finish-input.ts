/** The rules that are easier to meet once the values are there: order, counts of characters, cycles. */
import type { Random } from "../../random.js";
import { magnitude } from "../expression.js";
import { type Nested, type Path, type RuleOf, rulesOf, type Scalar, type Values } from "../model.js";
import { hasNegativeCycle } from "../rules/check-graph.js";
import { arraysOf, edgesAt } from "../rules/check-rules.js";
import { compareScalars, nestedAt, pathsOf, scalarsIn, setValue } from "../values.js";
import type { Plan, VariablePlan } from "./plan.js";

export function tidyText({ model }: Plan, { variable, alphabet }: VariablePlan, text: string, random: Random): string {
  const asked = (kind: "no-leading-zero" | "distinct-characters"): boolean =>
    rulesOf(model.rules, kind).some(({ name }) => name === variable.name);
  let tidy = text;
  if (asked("distinct-characters"))
    tidy = [...new Set([...text, ...random.shuffled(alphabet)])].slice(0, text.length).join("");
  if (asked("no-leading-zero")) tidy = tidy.replace(/^0(?=.)/, alphabet.find((character) => character !== "0") ?? "1");
  // Solutions strip and split lines, so spaces come singly and between words.
  return alphabet.includes(" ")
    ? tidy.replace(/^ | $|(?<= ) /g, alphabet.find((character) => character !== " ") ?? "a")
    : tidy;
}

function sortArray({ model }: Plan, values: Values, { name, descending }: RuleOf<"sorted">, array: Path): void {
  const keys = scalarsIn(nestedAt(values, name, array));
  const order = [...keys.keys()].sort(
    (a, b) => compareScalars(keys[a] as Scalar, keys[b] as Scalar) * (descending ? -1 : 1),
  );
  const rows = model.variables.get(name)?.loops.at(-1);
  const sortedToo = new Set(rulesOf(model.rules, "sorted").map((rule) => rule.name));
  const moving = [...model.variables.values()].filter(
    (one) => rows && one.loops.includes(rows) && (one.name === name || !sortedToo.has(one.name)),
  );
  for (const column of moving.flatMap((one) => [one.name, `|${one.name}|`])) {
    const held = nestedAt(values, column, array);
    if (Array.isArray(held))
      setValue(
        values,
        column,
        array,
        order.map((row) => held[row]),
      );
  }
}

function setCounts(plan: Plan, values: Values, rule: RuleOf<"occurs">, array: Path, random: Random): void {
  const held = nestedAt(values, rule.name, array);
  const rows = scalarsIn(held).map((row) => [...String(row)]);
  const cells = rows.map((row) => row.map((_, column) => ({ row, column })));
  const stretches =
    rule.within === "text"
      ? cells
      : rule.within === "grid"
        ? [cells.flat()]
        : (cells[0] ?? []).map((_, column) => cells.flatMap((line) => line[column] ?? []));
  const limited = rulesOf(plan.model.rules, "occurs")
    .filter(({ times }) => times[1] <= 1)
    .map(({ characters }) => characters);
  const filler = plan.variables.get(rule.name)?.alphabet.filter((character) => !limited.includes(character)) ?? [];
  for (const stretch of stretches) {
    const hits = stretch.filter(({ row, column }) => row[column] === rule.characters);
    const free = stretch.filter(({ row, column }) => !limited.includes(row[column] as string));
    if (hits.length < rule.times[0] && free.length) {
      const { row, column } = random.pick(free);
      row[column] = rule.characters;
    }
    const extra = hits.length > rule.times[1] && filler.length ? random.shuffled(hits).slice(rule.times[1]) : [];
    for (const { row, column } of extra) row[column] = random.pick(filler);
  }
  const texts = rows.map((row) => row.join(""));
  setValue(values, rule.name, array, Array.isArray(held) ? texts : texts[0]);
}

function breakNegativeCycles(values: Values, graph: RuleOf<"graph">, array: Path, random: Random): void {
  const weights = nestedAt(values, graph.weight ?? "", array) as Nested[];
  const vertices = 2 * weights.length;
  while (hasNegativeCycle(vertices, edgesAt(values, graph, array), graph.directed)) {
    const negative = [...weights.keys()].filter((edge) => (weights[edge] as bigint) < 0n);
    if (!negative.length) return;
    for (const edge of random.shuffled(negative).slice(0, Math.ceil(negative.length / 3)))
      weights[edge] = magnitude(weights[edge] as bigint);
  }
}

export function finishInput(plan: Plan, values: Values, random: Random): void {
  const { model } = plan;
  for (const rule of rulesOf(model.rules, "sorted"))
    for (const array of arraysOf(model, values, rule.name)) sortArray(plan, values, rule, array);
  for (const rule of rulesOf(model.rules, "occurs")) {
    const scopes = rule.within === "text" ? pathsOf(values, rule.name) : arraysOf(model, values, rule.name);
    for (const scope of scopes) setCounts(plan, values, rule, scope, random);
  }
  for (const graph of plan.graphs)
    for (const array of arraysOf(model, values, graph.weight ?? "")) breakNegativeCycles(values, graph, array, random);
}
