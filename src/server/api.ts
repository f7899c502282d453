import type { IncomingHttpHeaders } from "node:http";
import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { routePath } from "hono/route";
import type { Logger } from "pino";
import type { z } from "zod";
import { checkShape } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";
import { largeProblems } from "../service/grading/unread-json.js";
import type { Service } from "../service/service.js";
import type { Bindings, Caller } from "./caller.js";
import type { Figure } from "./figures.js";
import { errorBodySchema, errorReply, eventsReply, jsonReply } from "./replies.js";
import { type BodyReader, uploadOf } from "./request-body.js";

/** The least that a caller must be. `public` needs no token, so it is for pages and probes that hold no data. */
export type Access = "public" | "grade" | "admin";

export interface Route<Params, Query, Body> {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** With parameters in braces: `/datasets/{dataset}`. Clients percent-encode them, so one may hold a slash. */
  path: string;
  summary: string;
  /** For the OpenAPI document: what the summary and the fields do not say. */
  description?: string;
  /** Default: admin. */
  access?: Access;
  params?: z.ZodType<Params> & z.ZodObject;
  /** Its values arrive as strings: use `z.coerce.number()` and `z.stringbool()`. */
  query?: z.ZodType<Query> & z.ZodObject;
  /** A JSON body, read with every digit kept. An empty body counts as `{}`. */
  body?: z.ZodType<Body>;
  /** For the OpenAPI document, where `body` leaves some of the checking to the handler. */
  describedBody?: z.ZodType;
  /** The body may hold whole problems, and the large ones reach the handler unread, for the grader alone. */
  givesProblems?: true;
  /** The media type of a streamed body, which has no size limit. */
  upload?: string;
  /** For the OpenAPI document: the schema of a JSON reply, or the media type of any other. */
  reply?: z.ZodType | string;
  /** For the OpenAPI document: the schema of each line of a reply in JSON lines. */
  replyLine?: z.ZodType;
  /** Leave it out of the OpenAPI document. */
  hidden?: boolean;
  /** The status for overload, where a protocol wants another than 429. */
  overloadStatus?: number;
}

export interface RouteInput<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
  /** The streamed body of a route with `upload`. */
  upload: AsyncIterable<Buffer>;
  headers: IncomingHttpHeaders;
  caller: Caller;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
}

/** Returns plain data, which is sent as JSON, or a whole `Response`. What it throws becomes an error reply. */
export type Handler<Params, Query, Body> = (input: RouteInput<Params, Query, Body>) => unknown;

/** Where routes are added. Each gets its access check, its validation and its OpenAPI entry from one description. */
export interface Routes {
  route<Params, Query, Body>(route: Route<Params, Query, Body>, handler: Handler<Params, Query, Body>): void;
  /** Server-sent events. Clients connect again after a drain, so the first event must give the whole present state. */
  events<Params, Query>(
    route: Omit<Route<Params, Query, unknown>, "method" | "body" | "upload" | "reply">,
    handler: (input: RouteInput<Params, Query, unknown>) => AsyncIterable<unknown> | Promise<AsyncIterable<unknown>>,
  ): void;
}

/** Routes on the main thread, which alone has the database. */
export interface Api extends Routes {
  service: Service;
}

export type App = OpenAPIHono<{ Bindings: Bindings }>;

export function demandAccess({ role }: Caller, access: Access): void {
  if (access === "public" || role === "admin" || (access === "grade" && role !== "anonymous")) return;
  if (role !== "anonymous") throw new NearmissError("forbidden", "a grade-only token cannot do this");
  throw new NearmissError("unauthorized", 'a valid token is needed: send the header "authorization: Bearer TOKEN"');
}

function describeRoute(route: Route<unknown, unknown, unknown>): RouteConfig {
  const { method, path, summary, params, query, body, upload, reply, replyLine, access = "admin" } = route;
  const binary = { schema: { type: "string", format: "binary" } } as const;
  const content = body
    ? { "application/json": { schema: route.describedBody ?? body } }
    : upload
      ? { [upload]: binary }
      : undefined;
  return {
    method,
    path,
    summary,
    description: route.description,
    "x-access": access,
    security: access === "public" ? [] : [{ bearer: [] }, ...(access === "grade" ? [{ url: [] }] : [])],
    request: { params, query, ...(content && { body: { content } }) },
    responses: {
      200: {
        description: "Done",
        content:
          typeof reply === "string"
            ? { [reply]: replyLine ? { schema: replyLine } : binary }
            : { "application/json": { schema: reply ?? {} } },
      },
      default: { description: "An error", content: { "application/json": { schema: errorBodySchema } } },
    },
  };
}

/** A parameter that is repeated becomes a list, so that none of its values is dropped. */
function queryOf(given: Record<string, string[]>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(given).map(([name, all]) => [name, all.length > 1 ? all : all[0]]));
}

async function readInput<Params, Query, Body>(
  route: Route<Params, Query, Body>,
  context: Context<{ Bindings: Bindings }>,
  bodies: BodyReader,
): Promise<RouteInput<Params, Query, Body>> {
  const { env, req } = context;
  const gone = new AbortController();
  env.outgoing.once("close", () => {
    if (!env.outgoing.writableFinished) gone.abort(new NearmissError("bad_request", "the client has gone"));
  });
  const { token: _token, ...query } = route.query ? queryOf(req.queries()) : {};
  return {
    headers: env.incoming.headers,
    caller: env.caller,
    signal: gone.signal,
    params: route.params && checkShape(route.params, req.param(), "bad_request"),
    query: route.query && checkShape(route.query, query, "bad_request"),
    upload: route.upload && uploadOf(env),
    body: route.body && checkShape(route.body, await bodies.readJson(env, route.givesProblems && largeProblems())),
  } as RouteInput<Params, Query, Body>;
}

export interface ApiParts {
  bodies: BodyReader;
  log: Logger;
  /** Hears of each request, when its reply begins. */
  onAnswer(figure: Figure): void;
  /** Awaited before each admin route runs. */
  beforeAdmin?(): Promise<void>;
}

function createEmptyApp({ log, onAnswer }: ApiParts): App {
  const app: App = new OpenAPIHono();
  app.use(async (context, next) => {
    const start = performance.now();
    await next();
    const { status } = context.res;
    onAnswer({ kind: "answered", route: routePath(context, -1), status, ms: performance.now() - start });
  });
  app.notFound(({ env, req }) => {
    demandAccess(env.caller, "grade");
    throw new NearmissError("not_found", `no route ${req.method} ${req.path.slice(0, 200)}: see /openapi.json`);
  });
  app.onError((error, { env }) => {
    const expected = error instanceof NearmissError && error.code !== "internal";
    if (!expected && !env.outgoing.closed)
      log.error({ request_id: env.caller.requestId, err: error }, "request failed");
    return errorReply(error);
  });
  return app;
}

export function createApi(parts: ApiParts): { routes: Routes; app: App } {
  const { bodies, beforeAdmin } = parts;
  const app = createEmptyApp(parts);
  const routes: Routes = {
    route(route, handler) {
      if (!route.hidden) app.openAPIRegistry.registerPath(describeRoute(route));
      app.on(route.method, route.path.replace(/\{(\w+)\}/g, ":$1"), async (context) => {
        const { access = "admin" } = route;
        demandAccess(context.env.caller, access);
        try {
          const input = await readInput(route, context, bodies);
          if (access === "admin") await beforeAdmin?.();
          const result = await handler(input);
          return result instanceof Response ? result : jsonReply(result ?? {});
        } catch (error) {
          const overloaded = error instanceof NearmissError && error.code === "overloaded";
          if (overloaded && route.overloadStatus) return errorReply(error, route.overloadStatus);
          throw error;
        }
      });
    },
    events(route, handler) {
      routes.route({ ...route, method: "get", reply: "text/event-stream" }, async (input) =>
        eventsReply(await handler(input), input.signal),
      );
    },
  };
  return { routes, app };
}
