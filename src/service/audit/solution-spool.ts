import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { createScratchFolder } from "../scratch-folder.js";
import type { LabelledSubmission } from "./audit-problem.js";

/** Solutions that come in any order, kept on disk so that they can be read back a problem at a time. */
export class SolutionSpool {
  readonly #file: FileHandle;
  readonly #places = new Map<string, [offset: number, length: number][]>();
  #size = 0;

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  static async open(home: string): Promise<SolutionSpool> {
    const scratch = await createScratchFolder(home);
    // With no name, the file goes when this process does.
    return new SolutionSpool(await open(join(scratch.path, "solutions"), "wx+").finally(scratch.remove));
  }

  get problemIds(): string[] {
    return [...this.#places.keys()];
  }

  async add(problemId: string, solution: LabelledSubmission): Promise<void> {
    const bytes = Buffer.from(JSON.stringify(solution));
    const places = this.#places.get(problemId) ?? [];
    this.#places.set(problemId, places);
    places.push([this.#size, bytes.length]);
    this.#size += bytes.length;
    await this.#file.appendFile(bytes);
  }

  read(problemId: string): Promise<LabelledSubmission[]> {
    return Promise.all(
      (this.#places.get(problemId) ?? []).map(async ([offset, length]) => {
        const { buffer } = await this.#file.read(Buffer.alloc(length), 0, length, offset);
        return JSON.parse(buffer.toString());
      }),
    );
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
