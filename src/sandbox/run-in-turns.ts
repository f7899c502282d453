import { NearmissError } from "../domain/errors.js";
import type { Exec, Exit, Jail } from "./jail.js";
import { outcomeOfEnding, scratchOf, Tally } from "./outcomes.js";
import type { Outcome, RunRequest, StdioCase } from "./run.js";

const MAX_TURNS = 100;
const MAX_BATCH_CHARACTERS = 16 * 1024 * 1024;
/** Cases that a process does not reach are sent again, so a batch is sized by how far the last one got. */
const BATCH_GROWTH = 4;

/** A runtime that takes stdio cases in turn: see `sandboxes/jail/turns.py`. Its start is charged to no case. */
export interface Runtime {
  /** Each case's own arguments and files are added to this. */
  program: Omit<Exec, "binary" | "stdin" | "fetch">;
  /**
   * The program gives no sign that it could tell when its cases share a process. This keeps verdicts independent of
   * the order of tests. It is no wall: a program that slips past it meets only its own earlier cases.
   */
  shares: boolean;
  outcomeOf(exit: Exit): Outcome | Promise<Outcome>;
}

function hasScratch({ files = {}, fetch = [] }: StdioCase): boolean {
  return Object.keys(files).length + fetch.length > 0;
}

/** The first of these cases, and those after it that may share its process. */
function takeBatch(cases: StdioCase[]): StdioCase[] {
  const first = cases[0] as StdioCase;
  let size = 0;
  const end = cases.findIndex((testCase, at) => {
    size += testCase.input.length;
    const differs = hasScratch(first) || hasScratch(testCase) || testCase.argv?.join("\0") !== first.argv?.join("\0");
    return at > 0 && (differs || size > MAX_BATCH_CHARACTERS);
  });
  return end < 0 ? cases : cases.slice(0, end);
}

async function runBatch({ program }: Runtime, batch: StdioCase[], jail: Jail): Promise<Exit[]> {
  const first = batch[0] as StdioCase;
  const { files, fetch } = scratchOf(first);
  const argv = [...program.argv, ...(first.argv ?? [])];
  const inputs = batch.map(({ input }) => input);
  const [start, ...exits] = await jail.turns(
    { ...program, argv, files: { ...files, ...program.files }, fetch },
    inputs,
  );
  if (exits.length > 0 || !start) return exits;
  const { error, status } = outcomeOfEnding(start);
  const reason = `${start.stderr}${start.stdout}`.trim().slice(0, 300) || (error ?? status);
  const advice = "it and this package must be in folders that any user may read";
  throw new NearmissError("toolchain_missing", `${program.argv[0]} does not start in the jail (${reason}): ${advice}`);
}

export async function runInTurns(request: RunRequest<StdioCase>, runtime: Runtime, jail: Jail): Promise<Outcome[]> {
  const { cases } = request;
  const tally = new Tally(request);
  const ceiling = runtime.shares && !request.exact ? MAX_TURNS : 1;
  let most = ceiling;
  for (let done = 0; done < cases.length && !tally.stopped; ) {
    const exits = await runBatch(runtime, takeBatch(cases.slice(done, done + most)), jail);
    for (const [turn, exit] of exits.entries()) {
      const outcome = await runtime.outcomeOf(exit);
      if (outcome.status === "compile_error") return cases.map(() => ({ ...outcome }));
      // It may have paid for an earlier case's garbage, so it begins the next process.
      if (turn > 0 && outcome.status === "memory_limit") break;
      tally.record(done++, outcome);
    }
    most = Math.min(ceiling, exits.length * BATCH_GROWTH);
  }
  return tally.outcomes();
}
