import { posix } from "node:path";
import type { Source } from "../containers/row.js";
import { PACKAGE_MARKS } from "../names.js";
import { appsFolder } from "./apps-folder.js";
import { kattis } from "./kattis.js";
import { PackageFiles, type PackageFormat } from "./package-files.js";
import { polygon } from "./polygon.js";

export interface Package {
  format: PackageFormat;
  files: PackageFiles;
}

const FORMATS = { apps: appsFolder, kattis, polygon };

/** Gathers the files under each folder that has a package's mark. */
export function findPackages(sources: Source[]): { packages: Package[]; others: Source[] } {
  const found = new Map<string, Package>();
  const named = sources.map((source) => ({ source, ...posix.parse(source.name) }));
  for (const { dir, base } of named) {
    const kind = PACKAGE_MARKS.get(base);
    if (kind && !found.has(dir)) found.set(dir, { format: FORMATS[kind], files: new PackageFiles(dir) });
  }
  const others = named.flatMap(({ source, dir }) => {
    const parts = dir.split("/");
    // The outermost, since a package may hold a copy of another.
    const root = ["", ...parts.map((_, at) => parts.slice(0, at + 1).join("/"))].find((folder) => found.has(folder));
    if (root === undefined) return [source];
    found.get(root)?.files.add(source.name.slice(root ? root.length + 1 : 0), source);
    return [];
  });
  const packages = [...found.values()].filter(({ files }) => files.list().length > 0);
  // APPS's `train` and `test` both count from 0000, and each year's contest has a problem A.
  if (new Set(packages.map(({ files }) => files.id)).size < packages.length) {
    const paths = packages.map(({ files }) => files.name.split("/"));
    const ids = (depth: number): string[] => paths.map((path) => path.slice(-depth).join("/"));
    let depth = 2;
    while (new Set(ids(depth)).size < packages.length && paths.some(({ length }) => length > depth)) depth++;
    for (const [at, id] of ids(depth).entries()) (packages[at] as Package).files.id = id;
  }
  return { packages, others };
}
