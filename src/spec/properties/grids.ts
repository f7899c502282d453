/** Properties of a list of rows. */
import type { Scalar } from "../model.js";
import { compareScalars } from "../values.js";
import { components } from "./edges.js";
import { like, otherThan, type Property, type Subject } from "./property.js";

/** The groups of cells that hold the value and share sides, the largest first. */
function islandsOf({ items, width }: Subject, land: Scalar): number[][] {
  const { join, rootOf } = components();
  const cells = [...items.keys()].filter((at) => items[at] === land);
  for (const at of cells) {
    if (at % width > 0 && items[at - 1] === land) join(at, at - 1);
    if (items[at - width] === land) join(at, at - width);
  }
  const groups = new Map<number, number[]>();
  for (const at of cells) if (!groups.get(rootOf(at))?.push(at)) groups.set(rootOf(at), [at]);
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** A property that fixes some cells. `source` gives the value that a cell must have, if any. */
function fixing(
  head: Pick<Property, "usage" | "meaning" | "takes">,
  source: (subject: Subject, row: number, column: number) => Scalar | undefined,
): Property {
  const wanted = (subject: Subject, at: number): Scalar | undefined =>
    source(subject, Math.floor(at / subject.width), at % subject.width) ?? subject.items[at];
  return {
    ...head,
    columns: 1,
    reads: "rows",
    holds: (subject) => subject.items.every((item, at) => item === wanted(subject, at)),
    mend(subject) {
      for (const at of subject.items.keys()) subject.items[at] = wanted(subject, at) as Scalar;
    },
  };
}

function byColumn(usage: string, direction: 1 | -1): Property {
  return {
    usage,
    meaning: `each column is ${direction > 0 ? "sorted" : "descending"}`,
    columns: 1,
    takes: /^.$/,
    reads: "rows",
    holds: ({ items, width }) =>
      items.every((item, at) => compareScalars(item, items[at - width] ?? item) !== -direction),
    mend({ items, width }) {
      for (let column = 0; column < width; column++) {
        const cells = Array.from({ length: items.length / width }, (_, row) => items[row * width + column] as Scalar);
        for (const [row, cell] of cells.sort((a, b) => direction * compareScalars(a, b)).entries())
          items[row * width + column] = cell;
      }
    },
  };
}

export const GRID_PROPERTIES: Record<string, Property> = {
  sorted_columns: byColumn("sorted_columns(grid)", 1),
  descending_columns: byColumn("descending_columns(grid)", -1),
  symmetric: fixing(
    { usage: "symmetric(grid)", meaning: "it equals its transpose", takes: /^.$/ },
    ({ items, width }, row, column) => (row > column ? items[column * width + row] : undefined),
  ),
  diagonal: fixing(
    { usage: "diagonal(grid, 0)", meaning: "the main diagonal has this value", takes: /^..$/ },
    ({ items, args }, row, column) => (row === column ? like(items, args[0]) : undefined),
  ),
  cell: fixing(
    { usage: "cell(grid, 0, -1, 5)", meaning: "row 0, last column, has the value 5", takes: /^.nn.$/ },
    ({ items, width, args: [down, across, value] }, row, column) =>
      (row - Number(down)) % (items.length / width) === 0 && (column - Number(across)) % width === 0
        ? like(items, value)
        : undefined,
  ),
  bordered: fixing(
    { usage: 'bordered(grid, "#")', meaning: "the outermost cells have this value", takes: /^..$/ },
    ({ items, width, args }, row, column) =>
      !row || !column || column === width - 1 || (row + 1) * width >= items.length ? like(items, args[0]) : undefined,
  ),
  islands: {
    usage: "islands(grid, 1, 2)",
    meaning: "the cells of value 1 form 2 groups, joined by their sides",
    columns: 1,
    takes: /^..n$/,
    reads: "rows",
    holds: (subject) => islandsOf(subject, like(subject.items, subject.args[0])).length === Number(subject.args[1]),
    mend(subject) {
      const land = like(subject.items, subject.args[0]);
      const extra = islandsOf(subject, land).slice(Number(subject.args[1]));
      for (const at of extra.flat()) subject.items[at] = otherThan(subject, land);
    },
  },
};
