import { NearmissError } from "../domain/errors.js";
import type { Ending, Exec, Exit, Fork, Jail, Scratch } from "./jail.js";
import { wallMsOf } from "./outcomes.js";
import type { Limits } from "./run.js";
import type { Supervisor } from "./supervisor.js";

const MB = 1024 * 1024;
const STDERR_BYTES = 64 * 1024;
/** Room in a results file for the cases that shared the process before the last one. */
const RESULTS_SLACK = 4 * MB;
const MAX_FILES = 1000;
const MAX_DEPTH = 12;
const MAX_FILE_BYTES = 256 * MB;

interface Process {
  spec: object;
  payload: string | Buffer;
  limits: Limits;
}

function checkScratch(files: Map<string, Buffer>, fetch: string[]): void {
  for (const name of [...files.keys(), ...fetch]) {
    const parts = name.split("/");
    const badPart = parts.some((part) => /^\.{0,2}$|\0|\p{Surrogate}/u.test(part) || Buffer.byteLength(part) > 255);
    const underFile = parts.some((_, end) => files.has(parts.slice(0, end).join("/")));
    if (badPart || parts.length > MAX_DEPTH || (underFile && files.has(name))) {
      throw new NearmissError("invalid_input", `${JSON.stringify(name)} is not a usable path in the working folder`);
    }
  }
  const entries = [...files.keys()].reduce((sum, name) => sum + name.split("/").length, 0);
  if (entries > MAX_FILES || [...files.values()].reduce((sum, file) => sum + file.length, 0) > MAX_FILE_BYTES) {
    throw new NearmissError("too_large", `a run takes at most ${MAX_FILES} files and folders, of 256 MB in all`);
  }
}

function toBuffer(content: string | Buffer): Buffer {
  return typeof content === "string" ? Buffer.from(content) : content;
}

function execProcess({ argv, binary, env, limits, readable = [], stackMb, stdin = "", subprocesses }: Exec): Process {
  if (argv.some((word) => word.includes("\0"))) throw new NearmissError("invalid_input", "an argument holds a NUL");
  const server = { hashSeed: 0, preload: [], optional: [], readable };
  const keep = { stdout: limits.outputBytes, stderr: STDERR_BYTES, stderrFromEnd: !subprocesses, results: 0 };
  const spec = { server, keep, argv, binary, env, stackMb, subprocesses, fileBytes: limits.outputBytes + 1 };
  return { spec, payload: stdin, limits };
}

function forkProcess({ module, preload, optional, hashSeed, payload, limits, keep }: Fork): Process {
  const server = { hashSeed, preload, optional, readable: [] };
  const kept = { ...keep, results: keep.results + RESULTS_SLACK, stderr: STDERR_BYTES, stderrFromEnd: true };
  return { spec: { server, keep: kept, module, fileBytes: limits.outputBytes + RESULTS_SLACK }, payload, limits };
}

export function supervisedJail(supervisor: Supervisor): Jail {
  async function start(
    { spec, payload, limits }: Process,
    { files = {}, fetch = [] }: Scratch,
    turns?: string[],
  ): Promise<Exit[]> {
    const contents = new Map(Object.entries(files).map(([name, content]) => [name, toBuffer(content)]));
    checkScratch(contents, fetch);
    const request = {
      process: { ...spec, ...limits },
      wallMs: wallMsOf(limits),
      files: [...contents.keys()],
      fetch,
      turns: turns?.length,
      fetchBytes: limits.outputBytes,
    };
    const inputs = [...(turns ?? [payload]).map(toBuffer), ...contents.values()];
    const { header, blobs } = await supervisor.request<{ exits: Ending[]; files: string[] }>(request, inputs);
    const blob = (index: number): Buffer => blobs[index] as Buffer;
    const fetched = Object.fromEntries(header.files.map((name, at) => [name, blob(3 * header.exits.length + at)]));
    return header.exits.map((ending, at) => ({
      ...ending,
      stdout: blob(3 * at),
      stderr: blob(3 * at + 1),
      results: blob(3 * at + 2),
      files: fetched,
    }));
  }

  return {
    exec: async (program) => (await start(execProcess(program), program))[0] as Exit,
    turns: (program, inputs) => start(execProcess(program), program, inputs),
    async ask(program) {
      const { spec, payload, limits } = execProcess(program);
      const request = { resident: { ...spec, ...limits, compiler: program.compiler }, wallMs: wallMsOf(limits) };
      const { header, blobs } = await supervisor.request<Ending>(request, [toBuffer(payload)]);
      const [stdout, stderr] = blobs as [Buffer, Buffer];
      return { ...header, stdout, stderr, results: Buffer.alloc(0), files: {} };
    },
    fork: async (process, scratch = {}) => (await start(forkProcess(process), scratch))[0] as Exit,
  };
}
