import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { packagePath } from "../src/domain/package-path.js";
import { Home } from "./support/home.js";

const home = new Home();
afterAll(() => home.close());

test("set-up never installs through a linked node_modules", () => {
  const [script, shared] = [join(home.folder, "src/set-up.mjs"), join(home.folder, "shared")];
  cpSync(packagePath("src/set-up.mjs"), script);
  home.write("package.json", JSON.stringify({ engines: { node: ">=20" }, dependencies: { zod: "4" } }));
  mkdirSync(join(shared, "other"), { recursive: true });
  symlinkSync(shared, join(home.folder, "node_modules"));
  const { status, stderr } = spawnSync(process.execPath, [script], { encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: node_modules is a link and lacks zod/)]);
  expect(readdirSync(shared)).toEqual(["other"]);
});
