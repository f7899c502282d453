import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { createChat } from "../../src/model/chat.js";
import { Endpoint } from "../../src/model/endpoint.js";
import { endpointSettings } from "../../src/model/endpoint-settings.js";
import type { Reply } from "../../src/model/reply.js";

export const KEY = "sk-loopback-0123456789";

export interface Received {
  prompt: string;
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  at: number;
}

/** Text is sent as a whole reply. A function gets the response, to send anything else or nothing. */
export type Behaviour = string | Send;
type Send = (response: ServerResponse) => void;

export function json(status: number, body: unknown, headers = {}): Send {
  return (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function completion(content: unknown, finish_reason = "stop", tokens = 100): Send {
  const usage = { prompt_tokens: tokens - 1, completion_tokens: 1 };
  return json(200, { choices: [{ message: { role: "assistant", content }, finish_reason }], usage });
}

export function failure(status: number, message: string, headers = {}): Send {
  return json(status, { error: { message } }, headers);
}

/** An OpenAI-compatible server on a loopback port that lasts for one test, and the real client aimed at it. */
export async function loopbackModel(answer: (request: Received, count: number) => Behaviour, environment = {}) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const entry = { prompt: body.messages[0].content, body, headers: request.headers, at: performance.now() };
    const behaviour = answer(entry, received.push(entry) - 1);
    const send = typeof behaviour === "string" ? completion(behaviour) : behaviour;
    send(response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    return new Promise<void>((resolve) => server.close(() => resolve()));
  };
  onTestFinished(close);

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const endpoint = new Endpoint(endpointSettings({ OPENAI_API_KEY: KEY, ...environment, OPENAI_BASE_URL: url }));
  const replies = new Map<string, Reply>();
  const cache = {
    get: async (key: string) => replies.get(key),
    put: async (key: string, reply: Reply) => void replies.set(key, reply),
  };

  /** A new job, which shares the cache with earlier ones. */
  function job(jobTokens?: number) {
    const paid = { tokens: 0 };
    const ledger = {
      spent: async () => paid.tokens,
      async add(tokens: number) {
        paid.tokens += tokens;
      },
    };
    return { chat: createChat({ endpoint, model: "loopback", cache, ledger, jobTokens }), paid };
  }
  return { url, received, replies, job, close, ...job() };
}
