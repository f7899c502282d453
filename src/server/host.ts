import type { IncomingMessage } from "node:http";
import { checkShape } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";
import { SharedCounts } from "../sandbox/shared-counts.js";
import { openService, type Service } from "../service/service.js";
import { DatabaseLockedError } from "../store/folder-lock.js";
import { createApp } from "./app.js";
import { type Backend, type Caller, callerSchema } from "./caller.js";
import { CALLER_HEADER } from "./forward.js";
import { bearerOf, isSecret } from "./guard.js";
import { listen } from "./listener.js";
import { createLog } from "./log.js";
import { claimSocket, makeTemporaryFolder, type SocketAddress } from "./private-socket.js";
import { jsonReply } from "./replies.js";
import { type Settings, sandboxOptionsOf } from "./settings.js";
import type { GradingThreads } from "./threads/grading-threads.js";

/** The app, running in this process and listening on a private socket. */
export interface Host {
  service: Service;
  backend: Backend;
  threads: GradingThreads;
  address: SocketAddress;
  /** How many requests are open on the socket. */
  open(): number;
  stop(deadline: AbortSignal): Promise<void>;
}

function callerOnSocket({ headers }: IncomingMessage, requestId: string, key: string): Caller {
  if (!isSecret(bearerOf(headers), key)) throw new NearmissError("unauthorized", "this is not the socket's key");
  const relayed = headers[CALLER_HEADER];
  if (typeof relayed === "string") return checkShape(callerSchema, JSON.parse(relayed));
  return { role: "admin", requestId, keepRollouts: 0 };
}

async function hostService(service: Service, settings: Settings): Promise<Host> {
  const { backend, threads, close } = createApp(service, settings);
  // Any number of processes may share a home on PostgreSQL, and none needs another.
  const address = claimSocket(settings.databaseUrl ? makeTemporaryFolder() : settings.home);

  async function greet(path: string): Promise<Response> {
    if (path === "/attach/worker") await service.jobs.startWorker();
    return jsonReply({ jailed: !settings.noJail });
  }

  const listener = await listen({
    address: { path: address.socketPath },
    identify: (incoming, requestId) => callerOnSocket(incoming, requestId, address.key),
    backend(request, bindings) {
      const { url = "", headers } = bindings.incoming;
      return url.startsWith("/attach") && !headers[CALLER_HEADER] ? greet(url) : backend(request, bindings);
    },
  });
  return {
    service,
    backend,
    threads,
    address,
    open: listener.open,
    async stop(deadline) {
      await listener.drain(deadline);
      await close();
      await service.close();
    },
  };
}

/** Gives undefined where another process holds the embedded database. */
export async function startHost(settings: Settings): Promise<Host | undefined> {
  let service: Service;
  try {
    const { home, databaseUrl, logLevel } = settings;
    const counts = SharedCounts.create(1 + settings.threads);
    service = await openService({ home, databaseUrl, ...sandboxOptionsOf(settings), counts, log: createLog(logLevel) });
  } catch (error) {
    if (error instanceof DatabaseLockedError) return undefined;
    throw error;
  }
  try {
    return await hostService(service, settings);
  } catch (error) {
    await service.close();
    throw error;
  }
}
