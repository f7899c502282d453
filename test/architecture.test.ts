import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../src/domain/package-path.js";

/** From the bottom up, as in docs/architecture.md. */
const LAYERS = [
  ["domain"],
  ["spec"],
  ["sandbox"],
  ["grade", "model"],
  ["evolve", "store", "formats"],
  ["service", "jobs"],
  ["cli", "server", "dashboard"],
];
const layerOf = (room) => LAYERS.findIndex((rooms) => rooms.includes(room));

const files = readdirSync(packagePath("src"), { recursive: true }).filter((file) => file.endsWith(".ts"));
const imports = files.flatMap((file) =>
  [...readFileSync(packagePath("src", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, target]) => ({
    file,
    from: file.split("/")[0],
    to: join(dirname(file), target).split("/")[0],
    target: join(dirname(file), target).replace(/js$/, "ts"),
  })),
);

it("imports point down", () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ from, to }) => layerOf(to) < 0 || layerOf(to) > layerOf(from))).toEqual([]);
});

it("evolve knows nothing of the database or of formats", () => {
  expect(imports.filter(({ from, to }) => from === "evolve" && ["store", "formats"].includes(to))).toEqual([]);
});

it("src/jobs has no import circle", () => {
  function follow(path) {
    for (const { target } of imports.filter(({ file, to }) => file === path.at(-1) && to === "jobs")) {
      expect(path).not.toContain(target);
      follow([...path, target]);
    }
  }
  for (const file of files.filter((name) => name.startsWith("jobs/"))) follow([file]);
});
