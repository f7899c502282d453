import type { ProblemView } from "../../../service/show-problem.js";
import type { DatasetSummary } from "../../../store/datasets.js";
import type { ProblemSummary } from "../../../store/problem-list.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, empty, heading, hint } from "../../views/parts.js";
import { shellWord } from "../../views/text.js";
import { datasetPath, problemPath } from "../address.js";
import { get } from "../api.js";
import { build, disclosure, redraw } from "../dom.js";
import type { Page } from "../page.js";
import { fieldTable, type Schema, schemaTable } from "../schema-table.js";
import { matchesSearch, searchBox } from "../search-box.js";
import { readToken } from "../token.js";

type Content = Record<string, { schema?: Schema }>;

interface Operation {
  summary: string;
  description?: string;
  "x-access": "public" | "grade" | "admin";
  parameters?: { name: string; in: string; required?: boolean; schema?: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

interface OpenApi {
  info: { version: string };
  paths: Record<string, Record<string, Operation>>;
}

type Route = Operation & { method: string; path: string };

const INLINE_REQUEST = { problem: { tests: [{ input: "2\n", output: "4\n" }] }, code: "print(2 * int(input()))" };
const ACCESS = { public: "no token", grade: "grade token", admin: "full token" };

function groupOf({ path, "x-access": access }: Route): string {
  if (path.startsWith("/jobs")) return "Jobs";
  if (path.startsWith("/datasets")) return path.includes("{id}") ? "Problems" : "Datasets";
  return access === "admin" || /^\/(healthz|status|metrics|openapi)/.test(path) ? "Server" : "Grading";
}

function contentView(title: "Body" | "Reply", content: Content = {}): Child {
  return Object.entries(content).map(([type, { schema }]) => [
    h("h3", title, " ", h("code", type)),
    schema && schemaTable(schema, title === "Body"),
  ]);
}

function routeView({ method, path, summary, parameters = [], requestBody, responses, ...rest }: Route): Child {
  const fields = parameters.map(({ name, required = false, schema = {}, in: place }) => ({
    name: place === "path" ? `{${name}}` : `?${name}`,
    need: required ? "required" : undefined,
    schema,
  }));
  return disclosure(
    [
      badge(method.toUpperCase(), method === "get" ? "info" : method === "delete" ? "bad" : "good"),
      h("code.route", path),
      h("span.grow", summary),
      h("span.hint", ACCESS[rest["x-access"]]),
    ],
    () => [
      rest.description?.split("\n\n").map((paragraph) => h("p", paragraph)),
      fields.length > 0 && [h("h3", "Parameters"), fieldTable(fields)],
      contentView("Body", requestBody?.content),
      contentView("Reply", responses["200"]?.content),
    ],
  );
}

/** A stored problem with its own reference, so that the request earns full reward as it stands. */
async function storedRequest(): Promise<object | undefined> {
  const { datasets } = await get<{ datasets: DatasetSummary[] }>("/datasets");
  const dataset = datasets.find(({ solutions }) => solutions > 0)?.name;
  if (dataset === undefined) return undefined;
  const query = { to_review: false, sort: "right_kept", order: "desc", limit: 1 };
  const { problems } = await get<{ problems: ProblemSummary[] }>(`${datasetPath(dataset)}/problems`, query);
  const { id, solutions } = await get<ProblemView>(problemPath(dataset, problems[0]?.id ?? ""));
  const right = solutions.filter(({ label }) => label === "correct");
  const [shortest] = right.sort((one, other) => one.code.length - other.code.length);
  return shortest && { problem: `${dataset}:${id}`, language: shortest.language, code: shortest.code };
}

function example(request: object = INLINE_REQUEST): string {
  return [
    `curl ${new URL("grade", location.href)} -H 'content-type: application/json'`,
    ...(readToken() ? ['-H "authorization: Bearer $NEARMISS_TOKEN"'] : []),
    `-d ${shellWord(JSON.stringify(request))}`,
  ].join(" \\\n  ");
}

export async function apiDocsPage(): Promise<Page> {
  const { info, paths } = await get<OpenApi>("/openapi.json");
  // A grade-only token cannot list what is stored.
  const request = await storedRequest().catch(() => undefined);
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  );

  function groups(): Child {
    const found = routes.filter(({ path, summary }) => matchesSearch(`${path} ${summary}`));
    if (found.length === 0) return empty("No route matches", "Try a shorter search.");
    return [...new Set(found.map(groupOf))].map((group) =>
      card(group, h("div", found.filter((route) => groupOf(route) === group).map(routeView))),
    );
  }

  const list = build(h("div.stack", groups()));
  return {
    title: "API",
    body: [
      heading(
        "API",
        `Version ${info.version}, drawn from /openapi.json.`,
        searchBox("Search routes", () => redraw(list, groups())),
      ),
      card(
        "A first request",
        codeBlock(example(request)),
        hint(
          "A fault of the service or of the request is never a reward. It is ",
          h("code", '{"error": {"code", "message"}}'),
          " with a status of 400 or more.",
        ),
      ),
      list,
    ],
  };
}
