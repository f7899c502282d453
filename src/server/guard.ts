import { createHash, randomUUID, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { NearmissError } from "../domain/errors.js";
import type { Caller } from "./caller.js";

export interface GuardOptions {
  token?: string;
  gradeToken?: string;
  /** Also allows `/grade/tests` on stored problems, which tells whether a guessed answer is right. */
  testsToken?: string;
  /** Names by which a server with no token may be reached, beside `localhost` and addresses. */
  allowedHosts: string[];
}

/** What decides the caller of a request to the public port. */
export interface PortOptions extends GuardOptions {
  keepRollouts: number;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

export function isSecret(given: string | null | undefined, secret: string | undefined): boolean {
  return Boolean(given && secret && timingSafeEqual(digest(given), digest(secret)));
}

export function bearerOf(headers: IncomingHttpHeaders): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** The caller's own id where it is safe to log, so that one request can be followed across services. */
export function requestIdOf(headers: IncomingHttpHeaders): string {
  const given = headers["x-request-id"];
  return typeof given === "string" && /^[\w.-]{1,100}$/.test(given) ? given : randomUUID();
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
}

/** With no token, all that keeps a web page from driving the server is what its browser says about the request. */
function refuseOtherSites(headers: IncomingHttpHeaders, allowedHosts: string[]): void {
  const host = (headers.host ?? "localhost").toLowerCase();
  const name = host.replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1");
  // A page can point a name of its own at this machine, but not an address.
  if (name !== "localhost" && !isIP(name) && !allowedHosts.includes(name)) {
    throw new NearmissError("forbidden", `the host name ${name} needs a token, or serve --allow-host ${name}`);
  }
  const otherOrigin = headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, "") !== host;
  const otherSite = /^(?:cross|same)-site$/.test(headers["sec-fetch-site"] ?? "");
  if (otherOrigin || (otherSite && headers["sec-fetch-dest"] !== "document")) {
    throw new NearmissError("forbidden", "requests from other web sites are refused");
  }
}

/** What a request to the public port may do. */
function roleOf({ headers, url = "" }: IncomingMessage, options: GuardOptions): Caller["role"] {
  const { token, gradeToken, testsToken } = options;
  if (!token && !gradeToken && !testsToken) {
    refuseOtherSites(headers, options.allowedHosts);
    return "admin";
  }
  const bearer = bearerOf(headers);
  if (isSecret(bearer, token)) return "admin";
  if (isSecret(bearer, testsToken)) return "tests";
  if (isSecret(bearer, gradeToken)) return "grade";
  // A token made by base64 holds plus signs, which a query would turn into spaces.
  const inUrl = new URLSearchParams(url.split("?")[1]?.replaceAll("+", "%2B")).get("token");
  if (isSecret(inUrl, gradeToken)) return "grade";
  if (inUrl) throw new NearmissError("unauthorized", "only NEARMISS_GRADE_TOKEN works in a URL, and this is not it");
  return "anonymous";
}

export function callerOnPort(options: PortOptions): (incoming: IncomingMessage, requestId: string) => Caller {
  return (incoming, requestId) => ({ role: roleOf(incoming, options), requestId, keepRollouts: options.keepRollouts });
}
