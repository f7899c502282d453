import { type Child, h, type Markup } from "./markup.js";
import { badge, NOTHING, type Tone } from "./parts.js";
import { number, outOf, percent } from "./text.js";

/** A count out of a total, and what the count was before evolve, where that is known. */
export interface Share {
  before?: number;
  after: number;
  total: number;
  inSample: boolean;
}

const IN_SAMPLE = "In-sample: evolve saw these solutions, so the figure flatters the suite";

export function sampleMark(inSample: boolean): Markup {
  return inSample ? badge("in-sample", "warn", IN_SAMPLE) : badge("unseen", "info", "Evolve never saw these solutions");
}

export const STAR = h("abbr.star", { title: IN_SAMPLE }, "*");
export const STAR_NOTE = h("p.hint", STAR, ` ${IN_SAMPLE}.`);

export function change(before: string | undefined, after: string): Markup {
  return h("span.change", before !== undefined && h("span.before", `${before} → `), after);
}

/** Shares by colour. Each is drawn from the left, over those before it. */
export function bar(layers: Partial<Record<Tone | "old" | "new", number>>): Markup {
  const drawn = Object.entries(layers).map(([kind, share]) =>
    h("rect", { class: kind, width: `${100 * share}%`, height: "100%" }),
  );
  return h("svg.bar", { "aria-hidden": "true" }, drawn);
}

export function figure(name: Child, value: Child, ...detail: Child[]): Markup {
  return h("div.figure", h("div.name", name), h("div.value", value), h("div.detail", detail));
}

export function figures(...all: Child[]): Markup {
  return h("div.figures", all);
}

export function testsFigure(before: number, after: number, detail: Child): Markup {
  return figure("Tests", change(before === after ? undefined : number(before), number(after)), detail);
}

function shareFigure(
  name: string,
  share: Share,
  drawn: (after: number, before?: number) => Markup,
  more: Child,
): Markup {
  const { total, inSample } = share;
  if (total === 0) return figure(name, NOTHING, "Nothing has been scored");
  const [before, after] = [share.before === undefined ? undefined : share.before / total, share.after / total];
  return figure(
    [name, sampleMark(inSample)],
    change(before === undefined ? undefined : percent(before), percent(after)),
    drawn(after, before),
    outOf(share.after, total),
    more,
  );
}

/** What the new tests gained is drawn in their colour. */
export function caughtFigure(name: string, share: Share, more?: Child): Markup {
  const drawn = (after: number, before?: number): Markup =>
    bar(before === undefined ? { good: after } : { new: after, old: Math.min(before, after) });
  return shareFigure(name, share, drawn, more);
}

export function keptFigure(share: Share, more?: Child): Markup {
  return shareFigure("Right solutions kept", share, (after) => bar({ bad: 1, good: after }), more);
}

/** A share in a table. With `mustBeAll`, anything less stands out. */
export function shareCell({ before, after, total, inSample }: Share, mustBeAll = false): Markup {
  if (total === 0) return NOTHING;
  return h(
    "span.share",
    { class: mustBeAll && after < total ? "short" : undefined, title: percent(after / total) },
    change(before === undefined || before === after ? undefined : number(before), number(after)),
    h("span.faint", ` / ${number(total)}`),
    inSample ? STAR : h("span.star"),
  );
}

export function testsCell(before: number, after: number): Markup {
  return change(before === after ? undefined : number(before), number(after));
}
