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

/** Each circle, as the path that leads back to its own start. */
function circlesIn(edges) {
  const [circles, done] = [[], new Set()];
  function follow(path, next) {
    if (path.includes(next)) circles.push([...path.slice(path.indexOf(next)), next].join(" > "));
    if (path.includes(next) || done.has(next)) return;
    for (const [start, end] of edges) if (start === next) follow([...path, next], end);
    done.add(next);
  }
  for (const [start] of edges) follow([], start);
  return [...new Set(circles)];
}

it("no file imports itself by way of others", () => {
  expect(circlesIn(imports.map(({ file, target }) => [file, target]))).toEqual([]);
});

it("no two rooms import each other", () => {
  expect(circlesIn(imports.filter(({ from, to }) => from !== to).map(({ from, to }) => [from, to]))).toEqual([]);
});
