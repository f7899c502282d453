import { describe, expect, it } from "vitest";
import { endpointSettings } from "../../src/model/endpoint-settings.js";
import { remedyFor } from "../../src/model/remedy.js";
import { type Behaviour, completion, failure, json, KEY, loopbackModel } from "./loopback-model.js";

const question = (sample = 0, more = {}) => ({
  prompt: "Hello",
  sample: `${sample}`,
  replyTokens: 1000,
  allowance: Infinity,
  ...more,
});
const questions = (count: number) => Array.from({ length: count }, (_, sample) => question(sample));
const inTurn =
  (...behaviours: Behaviour[]) =>
  (_: unknown, count: number) =>
    behaviours[count] ?? "done";
const NOW = { "retry-after": "0" };
const DONE = { kind: "reply", reply: { text: "done", cut_off: false, tokens: 100 } };

describe("a reply", () => {
  it("comes from one plain request that carries the key", async () => {
    const { chat, received, paid } = await loopbackModel(inTurn());
    expect(await chat.ask(question())).toEqual(DONE);
    expect(received[0]?.body).toEqual({
      model: "loopback",
      messages: [{ role: "user", content: "Hello" }],
      max_tokens: 1000,
    });
    expect(received[0]?.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(paid.tokens).toBe(100);
  });

  it.each([
    ["null content", completion(null), { text: "" }],
    ["a cut", completion("def f(", "length"), { cut_off: true }],
    ["content in parts", completion([{ type: "thinking" }, { type: "text", text: "hi" }]), { text: "hi" }],
    ["no usage", json(200, { choices: [{ message: { content: "abcd" } }] }), { tokens: 3 }],
    ["an echo of the key", `your key is ${KEY}`, { text: "your key is [key]" }],
  ])("may have %s", async (_, behaviour, reply) => {
    const { chat } = await loopbackModel(inTurn(behaviour));
    expect(await chat.ask(question())).toMatchObject({ reply });
  });

  it("is paid for once, and each sample has its own", async () => {
    const { chat, job, received } = await loopbackModel((_, count) => `reply ${count}`);
    const first = [await chat.ask(question(0)), await chat.ask(question(1))];
    const resumed = job(1);
    expect([await resumed.chat.ask(question(0)), await resumed.chat.ask(question(1))]).toEqual(first);
    expect(first[0]).not.toEqual(first[1]);
    expect([received.length, resumed.paid.tokens]).toEqual([2, 0]);
  });
});

describe("a failed request", () => {
  it("waits as long as Retry-After says", async () => {
    const { chat, received } = await loopbackModel(inTurn(failure(429, "slow down", { "retry-after": "1" })));
    expect(await chat.ask(question())).toEqual(DONE);
    expect((received[1]?.at ?? 0) - (received[0]?.at ?? 0)).toBeGreaterThan(950);
  });

  it("reads Retry-After as a date too", () => {
    const headers = new Headers({ "retry-after": new Date(Date.now() + 600_000).toUTCString() });
    expect(remedyFor({ status: 503, message: "", headers })).toEqual({
      action: "retry",
      afterMs: expect.closeTo(600_000, -5),
    });
  });

  it.each<[string, Behaviour]>([
    ["a 500", failure(500, "oops", NOW)],
    ["a dropped connection", (response) => response.destroy()],
    ["a body that is not JSON", (response) => response.writeHead(200, { "content-type": "application/json" }).end("{")],
  ])("is retried after %s", async (_, behaviour) => {
    const { chat } = await loopbackModel(inTurn(behaviour));
    expect(await chat.ask(question())).toEqual(DONE);
  });

  it.each<[string, Behaviour]>([
    ["before the headers", () => {}],
    ["in the body", (response) => response.writeHead(200, { "content-type": "application/json" }).write("{")],
  ])("times out when it hangs %s", async (_, hang) => {
    const { chat } = await loopbackModel(() => hang, { NEARMISS_MODEL_TIMEOUT: "0.2", NEARMISS_MODEL_RETRIES: "0" });
    expect(await chat.ask(question())).toMatchObject({
      kind: "failed",
      reason: expect.stringMatching(/no reply|timed out/),
    });
  });

  it("costs one attempt when the retries run out, and is not cached", async () => {
    const error = failure(500, "oops", NOW);
    const { chat } = await loopbackModel(inTurn(error, error), { NEARMISS_MODEL_RETRIES: "1" });
    expect(await chat.ask(question())).toEqual({ kind: "failed", reason: "500 oops" });
    expect(await chat.ask(question())).toEqual(DONE);
  });

  it("is sent again with the limit's new name, or a lower limit", async () => {
    const { chat, received } = await loopbackModel(
      inTurn(
        failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        failure(400, "This model's maximum context length is 4096 tokens."),
      ),
    );
    expect(await chat.ask(question(0, { replyTokens: 4096 }))).toEqual(DONE);
    expect(received.map(({ body }) => [body.max_tokens, body.max_completion_tokens])).toEqual([
      [4096, undefined],
      [undefined, 4096],
      [undefined, 2048],
    ]);
  });

  it("lowers a limit that is over vLLM's max_model_len", async () => {
    const refusal = failure(400, "max_tokens=8192 cannot be greater than max_model_len=max_total_tokens=4096.");
    const { chat, received } = await loopbackModel(inTurn(refusal));
    expect(await chat.ask(question(0, { replyTokens: 8192 }))).toEqual(DONE);
    expect(received.map(({ body }) => body.max_tokens)).toEqual([8192, 4096]);
  });

  it("goes on without a schema once the endpoint has refused one", async () => {
    const { chat, received } = await loopbackModel(inTurn(failure(400, "response_format is not supported")));
    for (const at of [0, 1]) expect(await chat.ask(question(at, { schema: { type: "object" } }))).toEqual(DONE);
    expect(received.map(({ body }) => "response_format" in body)).toEqual([true, false, false]);
  });

  it("ends at once when the job is cancelled during a wait", async () => {
    const cancel = new AbortController();
    const { chat } = await loopbackModel(() => {
      setTimeout(() => cancel.abort(new Error("cancelled")), 50);
      return failure(429, "slow down", { "retry-after": "600" });
    });
    await expect(chat.ask(question(), cancel.signal)).rejects.toThrow("cancelled");
  });
});

describe("the job stops", () => {
  it.each([
    [401, `Incorrect API key provided: ${KEY}, or sk-lo*****6789`, /check OPENAI_API_KEY.*\[key\], or \[key\]/],
    [404, "The model `loopback` does not exist", /"loopback": check the name given to --model/],
    [400, "invalid model ID", /--model/],
    [429, "You exceeded your current quota", /no credit/],
  ])("on %i %s", async (status, message, advice) => {
    const { chat, received } = await loopbackModel(() => failure(status, message), { NEARMISS_MODEL_CONCURRENCY: "1" });
    const results = await Promise.allSettled(questions(5).map((each) => chat.ask(each)));
    const refusal = { code: "model_refused", message: expect.stringMatching(advice) };
    expect(results).toMatchObject(Array(5).fill({ reason: refusal }));
    expect(received).toHaveLength(1);
  });

  it("when nothing listens", async () => {
    const { chat, close } = await loopbackModel(inTurn(), { NEARMISS_MODEL_RETRIES: "0" });
    await close();
    await expect(chat.ask(question())).rejects.toThrow(/check OPENAI_BASE_URL.*ECONNREFUSED/);
  });

  it("when every request fails", async () => {
    const { chat } = await loopbackModel(() => failure(500, "oops"), { NEARMISS_MODEL_RETRIES: "0" });
    await expect(Promise.all(questions(20).map((each) => chat.ask(each)))).rejects.toThrow(/keeps failing/);
  });

  it.each([
    [{}, /needs OPENAI_API_KEY or OPENAI_BASE_URL/],
    [{ OPENAI_BASE_URL: "localhost:8000" }, /^OPENAI_BASE_URL: must be an http/],
    [{ OPENAI_API_KEY: "sk-a\nb" }, /^OPENAI_API_KEY: must be one line of ASCII$/],
    [{ OPENAI_API_KEY: "k", NEARMISS_MODEL_CONCURRENCY: "0" }, /^NEARMISS_MODEL_CONCURRENCY/],
  ])("on the environment %j", (environment, message) => {
    expect(() => endpointSettings(environment)).toThrow(message);
  });
});

describe("limits", () => {
  it("bound the requests under way", async () => {
    let [open, most] = [0, 0];
    const slowly: Behaviour = (response) => {
      most = Math.max(most, ++open);
      setTimeout(() => {
        open--;
        completion("done")(response);
      }, 20);
    };
    const { chat, received } = await loopbackModel(() => slowly, { NEARMISS_MODEL_CONCURRENCY: "3" });
    await Promise.all(questions(9).map((each) => chat.ask(each)));
    expect(received).toHaveLength(9);
    expect(most).toBeLessThanOrEqual(3);
  });

  it("keep a job within its tokens when every reply runs to its limit", async () => {
    const { job } = await loopbackModel(({ body }) => completion("done", "length", Number(body.max_tokens) + 2));
    const { chat, paid } = job(3800);
    const answers = await Promise.all(questions(8).map((each) => chat.ask(each)));
    expect(paid.tokens).toBe(3800);
    expect(answers.filter(({ kind }) => kind === "over_budget")).toHaveLength(4);
  });

  it("do not let a reply that a budget cut short stand in for a whole one", async () => {
    const { chat } = await loopbackModel(inTurn(completion("do", "length")));
    expect(await chat.ask(question(0, { allowance: 700 }))).toMatchObject({ reply: { cut_off: true } });
    expect(await chat.ask(question(0, { allowance: 700 }))).toMatchObject({ reply: { cut_off: true } });
    expect(await chat.ask(question())).toEqual(DONE);
  });
});
