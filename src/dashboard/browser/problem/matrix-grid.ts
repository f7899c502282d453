import { type Child, h } from "../../views/markup.js";
import { build } from "../dom.js";
import { faultName } from "./faults.js";
import { type Band, cellOf, heatOf, type MatrixColumn, type MatrixRow, runsOf } from "./matrix-layout.js";
import { isNew } from "./tests.js";

const BANDS: Record<Band, string> = {
  reference: "References: these must pass",
  gained: "Newly caught: the old suite let these through",
  survivor: "Survivors: no test catches these",
  undecided: "Undecided: these pass what they were run on",
  known: "Already caught by the old suite",
};

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

type Place = [row: number, column: number];

export function rowName(row: MatrixRow): string {
  return row.fault
    ? faultName(row.fault)
    : `${row.reference.voted ? "voted " : ""}reference ${row.reference.id.slice(0, 6)}`;
}

function head(clusters: [MatrixColumn, ...MatrixColumn[]][], starts: Set<MatrixColumn>): Child {
  const names = clusters.map(([{ test }, ...rest]) =>
    h(
      "th.start",
      { colspan: rest.length + 1, scope: "colgroup", title: `Cluster ${test.cluster ?? "none"}` },
      test.cluster ?? "–",
    ),
  );
  const origins = clusters.flat().map((column) => {
    const kind = isNew(column.test) ? "new" : "old";
    const label = `Test ${column.at}, ${kind === "new" ? kind : "given"}`;
    return h("th.origin", {
      scope: "col",
      class: `${kind} ${starts.has(column) ? "start" : ""}`,
      "aria-label": label,
      title: label,
    });
  });
  return h(
    "thead",
    h("tr", h("th.label", "cluster"), names, h("th.total", { rowspan: 2 }, "fails")),
    h("tr", h("th.label", "test: given or new"), origins),
  );
}

/** One tab stop; the arrow keys move within it. `inspect` is told of the cell under the pointer, or else the chosen one. */
export function matrixGrid(
  rows: MatrixRow[],
  columns: MatrixColumn[],
  inspect: (row: MatrixRow, column: MatrixColumn) => void,
): Child {
  const clusters = runsOf(columns, ({ test }) => test.cluster);
  const starts = new Set(clusters.map(([first]) => first));
  const places = new Map<EventTarget | null, Place>();
  const cells = rows.map((row, y) =>
    columns.map((column, x) => {
      const shows = cellOf(row, column);
      const kinds = [
        shows === "not run" && "not-run",
        shows === "fails" && `kill ${heatOf(row)} ${isNew(column.test) ? "new" : "old"}`,
        starts.has(column) && "start",
      ];
      const label = `${rowName(row)} ${shows === "not run" ? "was not run on" : shows} test ${column.at}`;
      const cell = build(h("td", { class: kinds.filter(Boolean).join(" "), tabindex: -1, "aria-label": label }));
      places.set(cell, [y, x]);
      return cell;
    }),
  );
  let chosen: HTMLElement | undefined;

  function show(target: EventTarget | null | undefined): void {
    const [y = -1, x = -1] = places.get(target ?? null) ?? [];
    const [row, column] = [rows[y], columns[x]];
    if (row && column) inspect(row, column);
  }

  function choose(cell: HTMLElement | undefined): void {
    if (!cell || !places.has(cell)) return;
    chosen?.setAttribute("tabindex", "-1");
    chosen = cell;
    cell.tabIndex = 0;
    show(cell);
  }

  function onkeydown(event: KeyboardEvent): void {
    const [move, place] = [MOVES[event.key], places.get(event.target)];
    if (!move || !place || event.altKey) return;
    event.preventDefault();
    const within = (at: number, { length }: unknown[]): number => Math.max(0, Math.min(length - 1, at));
    cells[within(place[0] + move[0], rows)]?.[within(place[1] + move[1], columns)]?.focus();
  }

  function line([y, row]: [number, MatrixRow]): Child {
    const copies = row.fault?.copies;
    const name = h(
      "th.label",
      { scope: "row", title: rowName(row) },
      rowName(row),
      copies && h("span.faint", ` ×${copies}`),
    );
    return h("tr", { "data-solution": (row.fault ?? row.reference).id }, name, cells[y], h("td.total", row.kills.size));
  }

  const bands = runsOf([...rows.entries()], ([, { band }]) => band).map((lines) => {
    const [[, { band }]] = lines;
    return h(
      "tbody",
      { class: band },
      h("tr", h("th.band", { colspan: columns.length + 2 }, h("span", BANDS[band]))),
      lines.map(line),
    );
  });

  // It opens on the kill that best shows what was gained.
  const firstKills = rows.map(({ kills }, y) => cells[y]?.[columns.findIndex(({ at }) => kills.has(at))]);
  choose(firstKills.find(Boolean) ?? cells[0]?.[0]);
  const events = {
    onkeydown,
    onfocusin: (event: Event) => choose(event.target as HTMLElement),
    onpointermove: (event: Event) => show(event.target),
    onpointerleave: () => show(chosen),
  };
  const grid = h(
    "table.matrix",
    { role: "grid", "aria-label": "Kill matrix", ...events },
    head(clusters, starts),
    bands,
  );
  return h("div.scroll", grid);
}
