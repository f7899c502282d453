import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import { messageOf, NearmissError } from "../domain/errors.js";
import { Attachment } from "../server/attachment.js";
import { callerOnPort, type GuardOptions, isLoopback } from "../server/guard.js";
import { type Listener, listen } from "../server/listener.js";
import { createLog } from "../server/log.js";
import { createRelay, demandJail } from "../server/relay.js";
import { readSettings, type Settings } from "../server/settings.js";
import { interrupt } from "./interrupt.js";
import { print } from "./terminal.js";

const TOKEN_NAMES = ["NEARMISS_TOKEN", "NEARMISS_GRADE_TOKEN", "NEARMISS_TESTS_TOKEN"];
const RECHECK_MS = 1000;

export interface ServeOptions {
  port: number;
  host: string;
  allowNoToken?: boolean;
  allowHost?: string[];
  keepRollouts?: number;
  worker: boolean;
  drainSeconds: number;
}

export interface ServeHooks {
  beforeListening(settings: Settings): Promise<void>;
  onListening(url: string): void;
}

function guardOptionsOf({ host, allowNoToken, allowHost = [] }: ServeOptions): GuardOptions {
  const given = TOKEN_NAMES.map((name) => process.env[name]?.trim() || undefined);
  const tokens = given.filter(Boolean);
  if (new Set(tokens).size < tokens.length) {
    throw new NearmissError("invalid_input", `${TOKEN_NAMES.join(", ")} must differ from each other`);
  }
  if (tokens.length === 0 && !allowNoToken && !isLoopback(host)) {
    throw new NearmissError("forbidden", `to listen on ${host}, set NEARMISS_TOKEN or pass --allow-no-token`);
  }
  const ownNames = isLoopback(host) ? [] : [host, hostname()];
  const [token, gradeToken, testsToken] = given;
  return { token, gradeToken, testsToken, allowedHosts: [...allowHost, ...ownNames].map((name) => name.toLowerCase()) };
}

function urlOf(listener: Listener): string {
  const { address, family, port } = listener.address as AddressInfo;
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

function attach(worker: boolean): { attachment: Attachment; log: Logger } {
  const settings = readSettings("info");
  const log = createLog(settings.logLevel);
  if (settings.noJail) log.warn("solutions run with no jail");
  const attachment = new Attachment(settings, { worker, signal: interrupt, onWait: (message) => log.warn(message) });
  return { attachment, log };
}

/** Until a signal comes, stands ready to take the embedded database over from the process that holds it. */
async function standBy(attachment: Attachment, log: Logger, afterCheck?: () => Promise<void>): Promise<void> {
  while (await sleep(RECHECK_MS, true, { signal: interrupt }).catch(() => false)) {
    try {
      await attachment.recheck(await attachment.owner());
      await afterCheck?.();
    } catch (error) {
      if (!interrupt.aborted) log.error(`cannot take the database over: ${messageOf(error)}`);
    }
  }
  log.info("draining");
}

/**
 * Node 20 optimises a function after little use, in threads that take the workers' cores. Most of a request's path gains
 * nothing by it. Later versions wait longer by themselves.
 */
function optimiseLater(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=2000000");
}

export async function serve(options: ServeOptions, hooks?: ServeHooks): Promise<void> {
  const { host, port, keepRollouts = 0 } = options;
  const portOptions = { ...guardOptionsOf(options), keepRollouts };
  optimiseLater();
  const { attachment, log } = attach(options.worker);
  let listener: Listener | undefined;
  try {
    const owner = await attachment.owner();
    demandJail(owner, attachment.settings);
    await owner.host?.service.sandbox.ready();
    await hooks?.beforeListening(attachment.settings);
    listener = await listen({
      address: { host, port },
      identify: callerOnPort(portOptions),
      backend: createRelay(attachment),
      log,
    }).catch((error: NodeJS.ErrnoException) => {
      const reason = error.code === "EADDRINUSE" ? "it is in use; choose another with --port" : error.message;
      throw new NearmissError("unavailable", `cannot listen on ${host} port ${port}: ${reason}`);
    });
    const { descriptor } = listener;
    let shared: Promise<void> | undefined;
    // Until this process holds the database, it only passes requests on, and needs no more threads.
    const sharePort = async (): Promise<void> => {
      shared ??= attachment.host?.threads.listen({ ...portOptions, descriptor, owner: attachment.host.address });
      await shared;
    };
    await sharePort();
    print(`nearmiss is serving at ${urlOf(listener)}`);
    hooks?.onListening(urlOf(listener));
    await standBy(attachment, log, sharePort);
  } finally {
    const deadline = AbortSignal.timeout(1000 * options.drainSeconds);
    await Promise.all([listener?.drain(deadline), attachment.host?.threads.drain(deadline)]);
    await attachment.close(deadline);
  }
}

export async function work(drainSeconds: number): Promise<void> {
  const { attachment, log } = attach(true);
  try {
    await (await attachment.owner()).host?.service.sandbox.ready();
    print("nearmiss is working on jobs");
    await standBy(attachment, log);
  } finally {
    await attachment.close(AbortSignal.timeout(1000 * drainSeconds));
  }
}
