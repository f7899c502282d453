/** Runs `action` on each item, `width` at a time. Gives the results, each one's milliseconds and the whole time. */
export async function timeEach(items, width, action) {
  const [results, latencies] = [[], []];
  const waiting = items.entries();
  const start = performance.now();
  const lane = async () => {
    for (const [at, item] of waiting) {
      const sent = performance.now();
      results[at] = await action(item);
      latencies[at] = performance.now() - sent;
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  return { results, latencies, seconds: (performance.now() - start) / 1000 };
}

/** By nearest rank. */
export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

export function chunks(items, size) {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

function showCell(value) {
  if (typeof value === "string") return value;
  return Number.isFinite(value) ? value.toFixed(Number.isInteger(value) || value >= 100 ? 0 : 1) : "-";
}

/** Prints objects with the same keys as a Markdown table. */
export function printTable(rows) {
  const lines = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(showCell))];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const rule = widths.map((width) => "-".repeat(width));
  for (const line of lines.toSpliced(1, 0, rule)) {
    console.log(`| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`);
  }
  console.log();
}
