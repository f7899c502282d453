import type { ErrorCode } from "../domain/errors.js";
import type { Graded, Rollout } from "../service/grading/graded.js";
import type { GradeResult } from "../service/grading/grader.js";
import { errorBody } from "./replies.js";

const FLUSH_MS = 2000;

/** One event for the metrics and the live figures, as plain data. Only the main thread adds them up. */
export type Figure =
  | ({ kind: "graded"; recorded: boolean } & Graded)
  | { kind: "failed"; recorded: boolean; code: ErrorCode }
  | { kind: "answered"; route: string; status: number; ms: number };

export function gradedFigure(result: GradeResult, ms: number, recorded: boolean, rollout?: Rollout): Figure {
  if (result instanceof Error) return { kind: "failed", recorded, code: errorBody(result).error.code };
  const { tests: _tests, ...reply } = result;
  return { kind: "graded", recorded, reply, ms, rollout, time: Date.now() };
}

/** Gathers a grading thread's figures, so that the main thread is woken once for many. */
export class FigureBuffer {
  readonly #send: (figures: Figure[]) => Promise<void>;
  readonly #figures: Figure[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(send: (figures: Figure[]) => Promise<void>) {
    this.#send = send;
  }

  add(figure: Figure): void {
    this.#figures.push(figure);
    this.#timer ??= setTimeout(() => void this.flush(), FLUSH_MS);
  }

  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#figures.length > 0) await this.#send(this.#figures.splice(0));
  }
}
