import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "./host.js";
import { findSocket, type SocketAddress } from "./private-socket.js";
import type { Settings } from "./settings.js";
import { ConnectionLost, callTarget } from "./target.js";

const RETRY_MS = 100;
const PATIENCE_MS = 15_000;

/** The process that runs the app for a home. */
export interface Owner {
  address: SocketAddress;
  jailed: boolean;
  /** Present where it is this process. */
  host?: Host;
}

export interface AttachOptions {
  /** Have the owner work on queued jobs. */
  worker: boolean;
  signal: AbortSignal;
  /** Told once if the database's holder is slow to answer. */
  onWait(message: string): void;
}

/** Finds the process that holds a home's embedded database, or else becomes it. With PostgreSQL it is always this one. */
export class Attachment {
  readonly settings: Settings;
  readonly #options: AttachOptions;
  #owner: Promise<Owner> | undefined;
  #host: Host | undefined;

  constructor(settings: Settings, options: AttachOptions) {
    this.settings = settings;
    this.#options = options;
  }

  get host(): Host | undefined {
    return this.#host;
  }

  owner(): Promise<Owner> {
    this.#owner ??= this.#attach().catch((error: unknown) => {
      this.#owner = undefined;
      throw error;
    });
    return this.#owner;
  }

  /** Looks again, in case `doubted` has ended. Many callers may doubt one owner; one search serves them all. */
  async recheck(doubted: Owner): Promise<Owner> {
    const search = this.owner();
    if ((await search) === doubted && this.#owner === search && !doubted.host) this.#owner = undefined;
    return this.owner();
  }

  /** Lets others' open requests end, until `deadline`, then gives the database up. */
  async close(deadline: AbortSignal): Promise<void> {
    await this.#owner?.catch(() => undefined);
    await this.#host?.stop(deadline);
  }

  async #attach(): Promise<Owner> {
    const { signal, onWait } = this.#options;
    const message = `waiting for the process that holds the database in ${this.settings.home}`;
    let starting = false;
    const reminder = setTimeout(() => starting || onWait(message), PATIENCE_MS);
    try {
      for (;;) {
        signal.throwIfAborted();
        const found = await this.#greet();
        starting = true;
        const owner = found ?? (await this.#start());
        if (owner) return owner;
        starting = false;
        await sleep(RETRY_MS);
      }
    } finally {
      clearTimeout(reminder);
    }
  }

  async #greet(): Promise<Owner | undefined> {
    const address = this.settings.databaseUrl ? undefined : findSocket(this.settings.home);
    if (!address) return undefined;
    const { worker, signal } = this.#options;
    try {
      const reply = await callTarget(address, { method: "POST", path: `/attach${worker ? "/worker" : ""}`, signal });
      const { jailed } = (await json(reply.body)) as { jailed: boolean };
      // A refusal means that the key was read just before a new owner replaced it.
      return reply.statusCode === 401 ? undefined : { address, jailed };
    } catch (error) {
      if (error instanceof ConnectionLost) return undefined;
      throw error;
    }
  }

  async #start(): Promise<Owner | undefined> {
    // Loaded only now: a command beside a server needs neither the database nor the app.
    const { startHost } = await import("./host.js");
    const host = await startHost(this.settings);
    if (!host) return undefined;
    this.#host = host;
    if (this.#options.worker) await host.service.jobs.startWorker();
    return { address: host.address, jailed: !this.settings.noJail, host };
  }
}
