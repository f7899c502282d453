import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../../src/domain/package-path.js";

type Env = Record<string, string | undefined>;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  finished: Promise<Finished>;
  /** Resolves when stdout or stderr matches, and rejects if the process ends first. */
  printed(pattern: RegExp): Promise<RegExpExecArray>;
  stop(signal?: NodeJS.Signals): Promise<Finished>;
}

export interface Answer {
  status: number;
  headers: Headers;
  /** Parsed where it is JSON. */
  // biome-ignore lint/suspicious/noExplicitAny: tests look into replies of every shape
  body: any;
}

export interface Server extends Running {
  url: string;
  /** A GET, or a POST of `body` as JSON (a string goes as it is). It carries the server's token, if any. */
  request(path: string, body?: unknown, init?: RequestInit): Promise<Answer>;
}

function launch(args: string[], cwd: string, env: Env): Running {
  const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), ...args], { cwd, env });
  const output = { stdout: "", stderr: "" };
  const watchers = new Set<() => void>();
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
      for (const watcher of watchers) watcher();
    });
  }
  const finished = new Promise<Finished>((resolve) => child.once("close", (code) => resolve({ code, ...output })));
  return {
    child,
    finished,
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
          if (!match) return;
          watchers.delete(look);
          resolve(match);
        };
        watchers.add(look);
        look();
        void finished.then(() => reject(new Error(`nearmiss ${args[0]} ended before ${pattern}: ${output.stderr}`)));
      }),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return finished;
    },
  };
}

async function request(url: string, token: string | undefined, body: unknown, init: RequestInit): Promise<Answer> {
  const reply = await fetch(url, {
    ...(body !== undefined && { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) }),
    ...init,
    headers: { "content-type": "application/json", authorization: token ? `Bearer ${token}` : "", ...init.headers },
  });
  const isJson = reply.headers.get("content-type") === "application/json";
  return { status: reply.status, headers: reply.headers, body: await (isJson ? reply.json() : reply.text()) };
}

/** A scratch folder with a data home of its own, and the built `nearmiss` command to run in it. */
export class Home {
  readonly folder = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
  readonly env: Env;
  readonly #started: Running[] = [];

  constructor(env: Env = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(NEARMISS_(?!PYTHON)|DATABASE_URL)/.test(name));
    this.env = { ...Object.fromEntries(inherited), NEARMISS_HOME: join(this.folder, "home"), ...env };
  }

  /** Writes text, or rows as JSONL, and gives the file's path. */
  write(name: string, content: string | unknown[]): string {
    const path = join(this.folder, name);
    writeFileSync(
      path,
      typeof content === "string" ? content : content.map((row) => `${JSON.stringify(row)}\n`).join(""),
    );
    return path;
  }

  start(args: string[], env: Env = {}): Running {
    const running = launch(args, this.folder, { ...this.env, ...env });
    this.#started.push(running);
    return running;
  }

  run(args: string[], env: Env = {}): Promise<Finished> {
    return this.start(args, env).finished;
  }

  /** Runs a command that must succeed, and gives its stdout. */
  async ok(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(args);
    if (code !== 0) throw new Error(`nearmiss ${args[0]} exited with ${code}: ${stderr}`);
    return stdout;
  }

  /** Starts `nearmiss serve` on a free port. Commands beside it skip the database's start, so they are quick. */
  async serve(args: string[] = [], env: Env = {}): Promise<Server> {
    const running = this.start(["serve", "--port", "0", ...args], env);
    const [url] = await running.printed(/(?<=serving at )\S+(?=\n)/);
    const token = { ...this.env, ...env }.NEARMISS_TOKEN;
    return { ...running, url, request: (path, body, init = {}) => request(url + path, token, body, init) };
  }

  /** Ends every process that it started, and removes the folder. */
  async close(): Promise<void> {
    await Promise.all(this.#started.map((running) => running.stop()));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
