import { z } from "zod";
import { CONTENT_SECURITY_POLICY, readSite, type SiteFile } from "../../dashboard/site.js";
import { NearmissError } from "../../domain/errors.js";
import { contentHash } from "../../domain/hash.js";
import type { Api } from "../api.js";

/** The page and its assets hold no data, so they need no token. */
export function registerDashboardRoutes(api: Api): void {
  const route = { method: "get", summary: "The dashboard", access: "public", hidden: true } as const;
  let site: Map<string, SiteFile> | undefined;

  function reply(path: string, cached?: string): Response {
    site ??= readSite();
    const file = site.get(path);
    if (!file) throw new NearmissError("not_found", "the dashboard has no such file");
    const headers = {
      "content-type": `${file.type}; charset=utf-8`,
      "content-security-policy": CONTENT_SECURITY_POLICY,
      "referrer-policy": "same-origin",
      "cache-control": "no-cache",
      etag: `"${contentHash(file.text)}"`,
    };
    return cached === headers.etag
      ? new Response(null, { status: 304, headers })
      : new Response(file.text, { headers });
  }

  api.route({ ...route, path: "/" }, ({ headers }) => reply("/", headers["if-none-match"]));
  api.route({ ...route, path: "/assets/:file{.+}", params: z.object({ file: z.string() }) }, ({ params, headers }) =>
    reply(`/assets/${params.file}`, headers["if-none-match"]),
  );
}
