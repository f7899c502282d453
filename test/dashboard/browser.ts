import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium(): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.NEARMISS_TEST_CHROMIUM || onPath.find(existsSync);
  if (found) return found;
  const missing = "no Chromium: put one on PATH, or name it in NEARMISS_TEST_CHROMIUM";
  if (process.env.CI) throw new Error(missing);
  process.stderr.write(`Skipping the dashboard's browser tests. There is ${missing}.\n`);
}

export const CHROMIUM = findChromium();

export function launchBrowser(): Promise<Browser> {
  const offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--no-first-run", ...offline] });
}
