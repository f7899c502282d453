import { setTimeout as sleep } from "node:timers/promises";
import { NearmissError } from "../domain/errors.js";
import { Attachment, type Owner } from "../server/attachment.js";
import { readSettings } from "../server/settings.js";
import { Client, type Connection } from "./client.js";
import type { ClientOptions } from "./define-command.js";
import { interrupt } from "./interrupt.js";
import { note } from "./terminal.js";

const REMOTE_RETRY_MS = 2000;
const PARTING_MS = 5000;
const LINGER_NOTE_MS = 2000;

export interface ClientNeeds {
  /** The command waits on jobs, so whichever process runs the app must work on them. */
  worker?: boolean;
  /** Runs after Ctrl-C, with a client that has a few more seconds. It gives what to say, such as how to resume. */
  onInterrupt?: (client: Client) => string | Promise<string>;
}

function remoteConnection(url: URL): Connection {
  return {
    target: async () => ({ url, key: process.env.NEARMISS_TOKEN || process.env.NEARMISS_GRADE_TOKEN }),
    async recover(cause, answered) {
      // A server that has answered may be restarting; one that never has is more likely a wrong URL.
      if (!answered) throw new NearmissError("unavailable", `cannot reach ${url.origin}: ${cause.message}`);
      await sleep(REMOTE_RETRY_MS, undefined, { signal: interrupt });
    },
    inProcess: () => false,
  };
}

function localConnection(attachment: Attachment): Connection {
  let owner: Owner | undefined;
  return {
    async target() {
      const found = await attachment.owner();
      if (!found.jailed && found !== owner) note("warning: solutions run with no jail (--no-jail)");
      owner = found;
      return owner.address;
    },
    async recover() {
      if (owner) await attachment.recheck(owner);
    },
    inProcess: () => attachment.host !== undefined,
  };
}

async function partWith(connection: Connection, onInterrupt: ClientNeeds["onInterrupt"]): Promise<void> {
  try {
    const advice = await onInterrupt?.(new Client(connection, AbortSignal.timeout(PARTING_MS)));
    note(advice ? `interrupted: ${advice}` : "interrupted");
  } catch {
    note("interrupted, and the service did not answer: its work may go on");
  }
}

/** Runs a command against `--url`, or else the process that holds the home, or else an app started for it. */
export async function withClient(
  options: Pick<ClientOptions, "url">,
  use: (client: Client) => Promise<void>,
  { worker = false, onInterrupt }: ClientNeeds = {},
): Promise<void> {
  const attachment = new Attachment(readSettings("silent"), { worker, signal: interrupt, onWait: note });
  const connection = options.url ? remoteConnection(options.url) : localConnection(attachment);
  try {
    await use(new Client(connection, interrupt));
  } finally {
    if (interrupt.aborted) await partWith(connection, onInterrupt);
    const reminder = setTimeout(() => {
      if (attachment.host?.open()) note("finishing the requests of another nearmiss command (Ctrl-C hands them back)");
    }, LINGER_NOTE_MS);
    await attachment.close(interrupt);
    clearTimeout(reminder);
  }
}
