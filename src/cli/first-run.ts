import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { packagePath } from "../domain/package-path.js";
import type { ServeHooks } from "./serve.js";
import { note, print } from "./terminal.js";

const DATASET = "starter";
/** It passes the problem's given tests, and forgets that a stay can last several days. */
const NEAR_MISS = "def parking_fee(minutes, cap): return 0 if minutes <= 15 else min(cap, (minutes + 29) // 30 * 3)";

function curlLine(url: string): string {
  const variable = ["NEARMISS_TOKEN", "NEARMISS_GRADE_TOKEN"].find((name) => process.env[name]);
  const token = variable ? ` -H "authorization: Bearer $${variable}"` : "";
  const body = JSON.stringify({ problem: `${DATASET}:parking-fee`, code: NEAR_MISS });
  return `curl ${url}/grade -H 'content-type: application/json'${token} -d '${body}'`;
}

/** What `start` adds to `serve`. `run` runs another nearmiss command in this process. */
export function firstRunHooks(run: (...args: string[]) => Promise<unknown>): ServeHooks {
  return {
    async beforeListening({ home }) {
      // Once only, so that a starter set that has been changed or deleted stays so.
      const marker = join(home, "starter-hardened");
      if (existsSync(marker)) return;
      note("First run: hardening the starter set. Ctrl-C is safe, and the next start resumes.");
      await run("import", relative(".", packagePath("datasets", "starter.jsonl")), "--dataset", DATASET);
      await run("evolve", DATASET);
      mkdirSync(home, { recursive: true });
      writeFileSync(marker, "");
      print();
    },
    onListening(url) {
      print("Open that address for the dashboard. This solution passes its problem's original tests, but not the new:");
      print(`\n  ${curlLine(url)}\n`);
      print("Write parking-fee@0 to grade it on the original ones. Ctrl-C stops the server.");
    },
  };
}
