import { NearmissError } from "../domain/errors.js";
import { SharedCounts } from "../sandbox/shared-counts.js";
import type { Attachment, Owner } from "./attachment.js";
import type { Backend, Bindings } from "./caller.js";
import { forward } from "./forward.js";
import { BodyReader, hasJsonBody } from "./request-body.js";
import type { Settings } from "./settings.js";
import { ConnectionLost } from "./target.js";

const ATTEMPTS = 5;

/**
 * The backend of `serve`. While another process holds the embedded database, requests go on to its socket; when
 * that process ends, this one takes over and the requests that were cut off are answered here.
 */
export function createRelay(attachment: Attachment): Backend {
  const { settings } = attachment;
  const bodies = new BodyReader(settings.maxBodyMb, SharedCounts.create());

  async function relay(request: Request, given: Bindings): Promise<Response> {
    const { incoming } = given;
    // An upload is too large to keep, so it is the one request that cannot be sent twice.
    const isUpload = !hasJsonBody(incoming) && incoming.headers["content-type"] !== undefined;
    const bindings = { ...given };
    if (given.caller.role === "anonymous") bindings.body = Buffer.alloc(0);
    else if (!isUpload) bindings.body = await bodies.read(given);
    let owner = await attachment.owner();
    for (let attempt = 0; attempt < (isUpload ? 1 : ATTEMPTS); attempt++) {
      if (attempt > 0 || isUpload) owner = await attachment.recheck(owner);
      if (owner.host) return owner.host.backend(request, bindings);
      demandJail(owner, settings);
      try {
        const reply = await forward(owner.address, bindings);
        // For a caller whom we admitted, a 401 means that a new owner has a new key.
        if (reply.status !== 401 || given.caller.role === "anonymous") return reply;
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
      }
    }
    throw new NearmissError("unavailable", "the process that held the database has ended: try again");
  }

  return (request, bindings) => attachment.host?.backend(request, bindings) ?? relay(request, bindings);
}

/** A server that was not told to run without the jail must not hand its solutions to one that was. */
export function demandJail(owner: Owner, settings: Settings): void {
  if (owner.jailed || settings.noJail) return;
  throw new NearmissError("jail_unavailable", `the process that holds ${settings.home} runs with --no-jail`);
}
