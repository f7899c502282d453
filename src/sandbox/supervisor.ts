import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, NearmissError } from "../domain/errors.js";
import { packagePath } from "../domain/package-path.js";
import { encodeMessage, type Message, messageReader } from "./messages.js";

/** What a supervisor found on this host. */
export interface Host {
  plan: { jailed: boolean; namespaces: boolean; landlock: number; counted: boolean; readable: string[] };
  python: { version: string; path: string };
}

export interface SupervisorOptions {
  python: string;
  noJail: boolean;
  /** A folder that solutions must not be able to read. */
  secretDir: string;
}

/** The supervisor died. Its work can be given to another. */
export class WorkerLostError extends Error {}

const STDERR_KEPT = 2000;
const CLOSE_GRACE_MS = 10_000;

/** One `sandboxes/supervisor.py` process. It takes one request at a time. */
export class Supervisor {
  readonly host: Promise<Host>;
  /** Hears, during a request, of each stretch for which all its processes were asleep. */
  onSleep?: (ms: number) => void;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #exited: Promise<void>;
  #waiting?: { resolve: (message: Message<unknown>) => void; reject: (error: Error) => void };
  #stderr = "";
  #alive = true;

  constructor({ python, noJail, secretDir }: SupervisorOptions) {
    const folder = makeFolder();
    const args = ["-E", packagePath("sandboxes", "supervisor.py"), folder, noJail ? "no-jail" : "jail"];
    // Detached, so that Ctrl-C reaches only the server, which can then finish what is running.
    this.#child = spawn(python, args, { detached: true });
    this.#child.stdin.on("error", () => {});
    this.#child.stdout.on(
      "data",
      messageReader<{ sleptMs?: number }>((message) => {
        const { sleptMs } = message.header;
        if (sleptMs === undefined) this.#waiting?.resolve(message);
        else this.onSleep?.(sleptMs);
      }),
    );
    this.#child.stderr.on("data", (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(-STDERR_KEPT);
    });
    this.#exited = new Promise<string>((resolve) => {
      this.#child.on("error", (error: NodeJS.ErrnoException) =>
        resolve(error.code === "ENOENT" ? "not found" : error.message),
      );
      this.#child.on("close", (code, signal) =>
        resolve(this.#stderr.trim().split("\n").at(-1) || `it ended with ${signal ?? `exit code ${code}`}`),
      );
    }).then(async (reason) => {
      this.#alive = false;
      await rm(folder, { recursive: true, force: true }).catch(() => {});
      this.#waiting?.reject(new WorkerLostError(reason));
    });
    this.host = this.#greeting(python).then((host) => checkHidden(secretDir, host));
  }

  get alive(): boolean {
    return this.#alive;
  }

  async request<Reply>(header: object, blobs: Buffer[]): Promise<Message<Reply>> {
    if (!this.#alive) throw new WorkerLostError("the worker has died");
    for (const piece of encodeMessage(header, blobs)) this.#child.stdin.write(piece);
    const reply = await this.#next<Reply & { error?: string }>();
    if (reply.header.error) throw new NearmissError("internal", reply.header.error);
    return reply;
  }

  /** Ends whatever is running. */
  async close(): Promise<void> {
    this.#alive = false;
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), CLOSE_GRACE_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  async #greeting(python: string): Promise<Host> {
    const { header } = await this.#next<Host & { error?: string }>().catch((error) => {
      if (this.#child.signalCode) throw error;
      const advice = "install Python 3.9 or later, or set NEARMISS_PYTHON";
      throw new NearmissError("toolchain_missing", `cannot run Python as ${python} (${error.message}): ${advice}`);
    });
    if (!header.error) return header;
    throw new NearmissError(
      "jail_unavailable",
      `${header.error}; to run code that you trust without it, use --no-jail`,
    );
  }

  /** Only a supervisor that owes an answer keeps Node running. */
  async #next<Header>(): Promise<Message<Header>> {
    this.#holdOpen("ref");
    try {
      return (await new Promise<Message<unknown>>((resolve, reject) => {
        this.#waiting = { resolve, reject };
      })) as Message<Header>;
    } finally {
      this.#waiting = undefined;
      this.#holdOpen("unref");
    }
  }

  #holdOpen(action: "ref" | "unref"): void {
    const child = this.#child;
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) {
      handle[action]();
    }
  }
}

function checkHidden(secretDir: string, host: Host): Host {
  const exposed = host.plan.readable.find((path) => `${secretDir}/`.startsWith(`${path}/`));
  if (!exposed) return host;
  throw new NearmissError(
    "jail_unavailable",
    `solutions can read ${exposed}, so set NEARMISS_HOME to a folder outside it`,
  );
}

function makeFolder(): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), "nearmiss-jail-")));
  } catch (error) {
    throw new NearmissError("jail_unavailable", `cannot make a scratch folder (${messageOf(error)}): set TMPDIR`);
  }
}
