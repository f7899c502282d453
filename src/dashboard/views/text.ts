const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

export function number(value: number): string {
  return NUMBERS.format(value);
}

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Only all is 100% and only none is 0%, so rounding never hides a loss. */
export function percent(share: number): string {
  const tenths = share > 0 && share < 1 ? Math.min(999, Math.max(1, Math.round(1000 * share))) : 1000 * share;
  return `${tenths / 10}%`;
}

export function outOf(part: number, total: number): string {
  return `${number(part)} of ${number(total)}`;
}

export function words(name: string): string {
  return name.replaceAll("_", " ");
}

export function moment(iso: string): string {
  return `${iso.slice(0, 16).replace("T", " ")} UTC`;
}

export function duration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A text on one line, with its line breaks shown. */
export function oneLine(text: string, most = 80): string {
  const line = text.trimEnd().replace(/\r?\n/g, " ↵ ");
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** A word of a command that the reader may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
