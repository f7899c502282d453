import { paint, type Style, safeLine } from "./terminal.js";

export type Cell = string | number | null | undefined | { text: string; style: Style };

const MAX_CELL = 100;
const NUMERIC = /^-?[\d,.]+%?$|^-$/;

function cellText(cell: Cell, maxWidth: number): string {
  if (cell === null || cell === undefined) return "-";
  return safeLine(typeof cell === "object" ? cell.text : String(cell), maxWidth);
}

/** Aligned columns, numbers to the right. Every cell is made safe for a terminal, and cut to `maxWidth`. */
export function formatTable(header: string[], rows: Cell[][], maxWidth = MAX_CELL): string {
  const textOf = (cell: Cell): string => cellText(cell, maxWidth);
  const texts = rows.map((row) => header.map((_, column) => textOf(row[column])));
  const columns = header.map((title, column) => ({
    width: texts.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), textOf(title).length),
    right: texts.length > 0 && texts.every((row) => NUMERIC.test(row[column] ?? "")),
  }));
  const line = (cells: Cell[]): string =>
    columns
      .map(({ width, right }, column) => {
        const cell = cells[column];
        const text = textOf(cell);
        const shown = cell && typeof cell === "object" ? paint(cell.style, text) : text;
        const gap = " ".repeat(width - text.length);
        return right ? gap + shown : shown + gap;
      })
      .join("  ")
      .trimEnd();
  return [line(header.map((text) => ({ text, style: "bold" }))), ...rows.map(line)].join("\n");
}

export function printTable(header: string[], rows: Cell[][], maxWidth?: number): void {
  process.stdout.write(`${formatTable(header, rows, maxWidth)}\n`);
}
