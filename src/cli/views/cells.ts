import type { EvolveSettings } from "../../domain/evolve-settings.js";
import type { Cell } from "../table.js";
import { paint, percent, type Style, safeLine } from "../terminal.js";

const OUTCOME_STYLES: Record<string, Style> = { hardened: "green", needs_review: "yellow", flagged: "yellow" };

export function heading(text: string): void {
  process.stdout.write(`\n${paint("bold", safeLine(text))}\n`);
}

export function outcomeCell(outcome: string | null): Cell {
  const style = outcome && OUTCOME_STYLES[outcome];
  return style ? { text: outcome, style } : outcome;
}

/** `3/4`, or nothing for no total. */
export function fraction(part: number, total: number): string | null {
  return total > 0 ? `${part}/${total}` : null;
}

/** `3/4 (75.0%)`. */
export function share(part: number, total: number): string {
  return total > 0 ? `${part}/${total} (${percent(part / total)})` : "-";
}

export function arrow(before: number | string, after: number | string): string {
  return `${before} -> ${after}`;
}

/** `3 hardened, 1 flagged`, commonest first. */
export function tallyText(counts: Partial<Record<string, number>>): string {
  const entries = Object.entries(counts).filter(([, amount]) => amount);
  entries.sort(([, one = 0], [, other = 0]) => other - one);
  return entries.map(([kind, amount]) => `${amount} ${kind.replace("not_evolved", "not evolved")}`).join(", ");
}

export function settingsText({ prompts, ...settings }: EvolveSettings): string {
  const shown = Object.entries({ ...settings, prompts: prompts && Object.keys(prompts).join("+") });
  return shown.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)).join(" ");
}

export function timeText(iso: string): string {
  return `${iso.slice(0, 16).replace("T", " ")} UTC`;
}
