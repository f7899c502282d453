import type { Outcome } from "../sandbox/run.js";

export interface Failure extends Outcome {
  /** The search's own tight limits ended the run, so a grade might not fail it. */
  guessed?: boolean;
}

interface Cells<Solution> {
  passed: Set<Solution>;
  failed: Map<Solution, Failure>;
}

/** Which solutions pass and fail which tests. A cell that was never run is neither a pass nor a failure. */
export class KillMatrix<Solution, Test> {
  readonly #columns = new Map<Test, Cells<Solution>>();

  /** Records a pass, or the run that failed. */
  record(solution: Solution, test: Test, failure?: Failure): void {
    const column = this.#columns.get(test) ?? { passed: new Set(), failed: new Map() };
    this.#columns.set(test, column);
    this.erase(solution, test);
    if (failure) column.failed.set(solution, failure);
    else column.passed.add(solution);
  }

  /** Makes a cell one that was never run. */
  erase(solution: Solution, test: Test): void {
    const column = this.#columns.get(test);
    column?.passed.delete(solution);
    column?.failed.delete(solution);
  }

  eraseRow(solution: Solution): void {
    for (const test of this.#columns.keys()) this.erase(solution, test);
  }

  passes(solution: Solution, test: Test): boolean {
    return this.#columns.get(test)?.passed.has(solution) ?? false;
  }

  failure(solution: Solution, test: Test): Failure | undefined {
    return this.#columns.get(test)?.failed.get(solution);
  }

  fails(solution: Solution, test: Test): boolean {
    return this.failure(solution, test) !== undefined;
  }

  wasRun(solution: Solution, test: Test): boolean {
    return this.passes(solution, test) || this.fails(solution, test);
  }

  passing(test: Test): Solution[] {
    return [...(this.#columns.get(test)?.passed ?? [])];
  }

  /** The solutions that fail at least one of these tests. */
  caughtBy(tests: Iterable<Test>): Set<Solution> {
    const caught = new Set<Solution>();
    for (const test of tests) for (const solution of this.#columns.get(test)?.failed.keys() ?? []) caught.add(solution);
    return caught;
  }

  /** A letter for each test: P where the solution passes, F where it fails, and - where it was not run. */
  row(solution: Solution, tests: Test[]): string {
    return tests.map((test) => (this.fails(solution, test) ? "F" : this.passes(solution, test) ? "P" : "-")).join("");
  }
}
