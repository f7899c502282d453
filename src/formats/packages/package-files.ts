import { posix } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { readText } from "../containers/decode.js";
import { invalid, type Source } from "../containers/row.js";
import type { Draft, ReadContext } from "../format.js";

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The folder of one problem. Paths are from its root. */
export class PackageFiles {
  readonly name: string;
  id: string;
  readonly #files = new Map<string, Source>();

  constructor(name: string) {
    this.name = name || ".";
    this.id = posix.basename(name);
  }

  add(path: string, source: Source): void {
    this.#files.set(path, source);
  }

  has(path: string): boolean {
    return this.#files.has(path);
  }

  /** The paths that match, in the order of their names. */
  list(pattern = /^/): string[] {
    return [...this.#files.keys()].filter((path) => pattern.test(path)).sort(byName);
  }

  /** Code is read even if it is not valid UTF-8, since such bytes are in its comments as a rule. */
  async text(path: string, { isCode = false } = {}): Promise<string> {
    const source = this.#files.get(path);
    if (!source) throw invalid(`${path}: the package has no such file`);
    try {
      return await readText(source.path, !isCode);
    } catch (error) {
      throw error instanceof NearmissError ? invalid(`${path}: ${error.message}`) : error;
    }
  }

  /** The text of the first of these files that exists. */
  async firstText(...paths: string[]): Promise<string | undefined> {
    const path = paths.find((candidate) => this.has(candidate));
    return path === undefined ? undefined : this.text(path);
  }
}

/** A format that keeps each problem in a folder. */
export interface PackageFormat {
  name: string;
  read(files: PackageFiles, context: ReadContext): Promise<Draft>;
}
