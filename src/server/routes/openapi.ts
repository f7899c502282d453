import { VERSION } from "../../domain/version.js";
import type { Api, App } from "../api.js";

export function registerOpenApiRoute(api: Api, app: App): void {
  const registry = app.openAPIRegistry;
  registry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  registry.registerComponent("securitySchemes", "url", { type: "apiKey", in: "query", name: "token" });
  let document: unknown;
  api.route({ method: "get", path: "/openapi.json", summary: "This document", access: "grade" }, () => {
    document ??= app.getOpenAPI31Document({ openapi: "3.1.0", info: { title: "nearmiss", version: VERSION } });
    return document;
  });
}
