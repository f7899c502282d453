import { h, type Markup } from "./markup.js";

export interface ChartColumn {
  /** Written under the column. */
  label?: string;
  /** Written over it. */
  text?: string;
  /** Stacked from the bottom. */
  parts: { value: number; kind: "old" | "new" | "info" }[];
}

const [TOP, BASE, HEIGHT] = [22, 216, 240];

/** Widths are percentages, so the chart fits any window and its text keeps its size. */
export function columnChart(description: string, columns: ChartColumn[], most?: number): Markup {
  const sum = (parts: ChartColumn["parts"]): number => parts.reduce((total, { value }) => total + value, 0);
  const scale = (BASE - TOP) / (most ?? Math.max(1, ...columns.map(({ parts }) => sum(parts))));
  const slot = 100 / Math.max(columns.length, 4);
  const left = (100 - slot * columns.length) / 2;
  const drawn = columns.map(({ label, text, parts }, at) => {
    const x = (offset: number): string => `${left + slot * (at + offset)}%`;
    const top = (stacked: number): number => BASE - scale * sum(parts.slice(0, stacked));
    return [
      parts.map(({ value, kind }, level) =>
        h("rect", { class: kind, x: x(0.15), width: `${slot * 0.7}%`, y: top(level + 1), height: scale * value }),
      ),
      text && h("text.amount", { x: x(0.5), y: top(parts.length) - 6 }, text),
      label && h("text", { x: x(0.5), y: HEIGHT - 6 }, label),
    ];
  });
  const axis = h("line", { x1: 0, x2: "100%", y1: BASE, y2: BASE });
  return h("svg.chart", { role: "img", "aria-label": description, width: "100%", height: HEIGHT }, axis, drawn);
}

/** A chart by round. Where there are many rounds, only some are labelled. */
export function roundChart(description: string, rounds: ChartColumn[], most?: number): Markup {
  const step = Math.ceil(rounds.length / 10);
  const columns = rounds.map(({ text, parts }, round) =>
    round % step === 0 ? { parts, text, label: round === 0 ? "before" : String(round) } : { parts },
  );
  return columnChart(`${description}: ${rounds.map(({ text }) => text).join(", ")}`, columns, most);
}
