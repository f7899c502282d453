import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";

const HALVE = {
  id: "halve",
  statement: "Return half of n.\nConstraints:\n0 <= n <= 400\nn is the leg count of some birds.",
  entry_point: "halve",
  tests: [{ script: "assert halve(4) == 2\nassert halve(10) == 5" }],
  solutions: [{ code: "def halve(n):\n    return n // 2 if n < 100 else n >> 1", label: "correct" }],
};

const home = new Home();
let server: Server;
beforeAll(async () => {
  server = await home.serve();
  await server.request("/datasets/birds/import", JSON.stringify(HALVE), {
    headers: { "content-type": "application/octet-stream" },
  });
});
afterAll(() => home.close());

function attach(name, text) {
  return home.run(["attach", "birds:halve", "--spec", home.write(name, text)]);
}

test("a curator settles an unread sentence, and evolve and export follow the spec", async () => {
  const spec = JSON.parse(await home.ok("show", "birds:halve", "--spec"));
  expect(spec.unread).toEqual([{ quote: "n is the leg count of some birds.", keeps: ["n"] }]);

  const settled = { ...spec, unread: [], claims: [...spec.claims, "n % 2 == 0"] };
  expect((await attach("spec.json", `\uFEFF${JSON.stringify(settled, null, 2).replaceAll("\n", "\r\n")}`)).code).toBe(
    0,
  );
  await home.ok("evolve", "birds", "--rounds", "1");
  const { body } = await server.request("/datasets/birds/export");
  const row = typeof body === "string" ? JSON.parse(body) : body;
  expect(row.spec.claims.at(-1)).toEqual({ rule: "n % 2 == 0" });
  expect(row.tests.length).toBeGreaterThan(4);
  expect(row.tests.filter(({ args }) => args[0] % 2 !== 0 || args[0] > 400)).toEqual([]);
});

test.each([
  ["params: [{name: n, type: whole}]", "bad.yaml: params[0].type"],
  ["params: [{name: n, type: int}]\nclaims: [m > 0]", "claims[0].rule: no value is named m"],
  ["params: [{name: n, type: int}]\nclaims: [n > 0, n < 9]", 'the given input "10" breaks claims[1], n < 9'],
])("a bad spec is refused by its field or its test: %j", async (text, message) => {
  const { code, stderr } = await attach("bad.yaml", text);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});
