import { NearmissError } from "../../domain/errors.js";
import { DEFAULT_MEMORY_MB, DEFAULT_OUTPUT_BYTES, DEFAULT_TIME_MS } from "../../domain/limits.js";
import type { Jail, LanguageRunner, Scratch } from "../jail.js";
import { scratchOf, Tally } from "../outcomes.js";
import type { AnswerCase, Outcome, RunRequest } from "../run.js";
import type { Kind } from "./frames.js";
import { type Line, runBatch } from "./run-batch.js";

interface Pending {
  index: number;
  kind: Kind;
  testCase: AnswerCase;
  /** Its line of the task, made when first needed. */
  line?: Line;
}

const LONG_LINE = 4096;
const MAX_BATCH_BYTES = 1024 * 1024;
/** Cases that a process does not reach are sent again, so a batch is sized by how far the last one got. */
const BATCH_GROWTH = 4;

/** What solutions in public datasets import, beyond the standard library. */
const PACKAGES = ["numpy", "sortedcontainers", "scipy", "sympy", "networkx"];
/** The names come as input, since code that mentions numpy starts a fork server that holds it. */
const LIST_MISSING = `from importlib.util import find_spec
for name in input().split(): find_spec(name) or print(name)`;

function kindOf(testCase: AnswerCase): Kind {
  return "input" in testCase ? "stdio" : "call";
}

function jsonOf(testCase: AnswerCase): string {
  if ("input" in testCase) return JSON.stringify([testCase.input, ...(testCase.argv ?? [])]);
  return JSON.stringify([testCase.args, testCase.kwargs ?? {}]);
}

const longLines = new WeakMap<AnswerCase, Buffer>();

function lineOf(testCase: AnswerCase): Line {
  const line = longLines.get(testCase) ?? jsonOf(testCase);
  if (typeof line !== "string" || line.length < LONG_LINE) return line;
  const bytes = Buffer.from(line);
  longLines.set(testCase, bytes);
  return bytes;
}

function hasScratch(testCase: AnswerCase): boolean {
  return "input" in testCase && Object.keys(testCase.files ?? {}).length + (testCase.fetch?.length ?? 0) > 0;
}

/** The lines of the cases from `start` on that may go to one process. */
function takeLines(pending: Pending[], start: number, most: number): Line[] {
  const first = pending[start] as Pending;
  const lines: Line[] = [];
  let bytes = 0;
  for (const next of pending.slice(start, start + most)) {
    next.line ??= lineOf(next.testCase);
    bytes += next.line.length;
    const alone = hasScratch(next.testCase) || hasScratch(first.testCase);
    if (next !== first && (alone || next.kind !== first.kind || bytes > MAX_BATCH_BYTES)) break;
    lines.push(next.line);
  }
  return lines;
}

function scratchFor(request: RunRequest, testCase: AnswerCase): Scratch {
  const own = "input" in testCase ? scratchOf(testCase) : {};
  return { ...own, files: { ...request.program.files, ...own.files } };
}

async function run(request: RunRequest<AnswerCase>, jail: Jail): Promise<Outcome[]> {
  const pending = request.cases.map((testCase, index): Pending => ({ index, testCase, kind: kindOf(testCase) }));
  if (!request.entryPoint && pending.some(({ kind }) => kind === "call")) {
    throw new NearmissError("invalid_input", "call tests need an entry_point");
  }
  if (!request.stopOnFailure) {
    // Each change of kind costs a process.
    const kinds = [...new Set(pending.map(({ kind }) => kind))];
    pending.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
  }
  const tally = new Tally(request);
  let exact = request.exact;
  let most = pending.length;
  for (let done = 0; done < pending.length && !tally.stopped; ) {
    const { kind, testCase } = pending[done] as Pending;
    const lines = takeLines(pending, done, exact ? 1 : most);
    const frames = await runBatch({ ...request, exact }, { kind, lines, scratch: scratchFor(request, testCase) }, jail);
    const first = frames[0]?.outcome;
    if (done === 0 && first?.status === "compile_error") return request.cases.map(() => ({ ...first }));
    if (frames.length > 1 && frames.some(({ outcome }) => outcome.status === "memory_limit")) {
      // One case may have paid for another's garbage.
      exact = true;
      continue;
    }
    for (const { outcome, size } of frames) {
      const finished = pending[done++] as Pending;
      finished.line = undefined;
      tally.record(finished.index, outcome, size);
    }
    most = frames.length < lines.length ? frames.length * BATCH_GROWTH : most * BATCH_GROWTH;
  }
  return tally.outcomes();
}

export const pythonRunner: LanguageRunner<AnswerCase> = {
  run,
  async toolchain(jail, { python }) {
    const limits = { cpuMs: DEFAULT_TIME_MS, memoryMb: DEFAULT_MEMORY_MB, outputBytes: DEFAULT_OUTPUT_BYTES };
    const [outcome] = await run(
      { program: { language: "python", code: LIST_MISSING }, cases: [{ input: PACKAGES.join(" ") }], limits },
      jail,
    );
    if (outcome?.status !== "ok") {
      const reason = outcome?.error ?? outcome?.status;
      throw new NearmissError("jail_unavailable", `${python.path} cannot run a program in the jail: ${reason}`);
    }
    const missing = PACKAGES.filter((name) => outcome.stdout?.split("\n").includes(name));
    const packages =
      missing.length === 0
        ? `it has ${PACKAGES.join(", ")}`
        : `solutions that import ${missing.join(", ")} will fail; to add: ${python.path} -m pip install ${missing.join(" ")}`;
    return { version: `Python ${python.version} at ${python.path}`, notes: [packages] };
  },
};
