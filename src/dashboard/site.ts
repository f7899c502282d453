import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, sep } from "node:path";
import { packagePath } from "../domain/package-path.js";
import { hashSource, htmlDocument, readStyles } from "./html.js";
import { h } from "./views/markup.js";

export interface SiteFile {
  type: string;
  text: string;
}

const IMPORT_MAP = JSON.stringify({ imports: { "diff/lib/": "./assets/diff/" } });

/** Trusted Types with no policy allowed: the browser itself refuses to turn any string into markup or script. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `script-src 'self' ${hashSource(IMPORT_MAP)}`,
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

/** Its addresses are relative, so it also works under a proxy's path prefix. */
function page(): string {
  return htmlDocument(
    "nearmiss",
    [
      h("link", { rel: "icon", href: "assets/icon.svg" }),
      h("link", { rel: "stylesheet", href: "assets/dashboard.css" }),
      h("script", { type: "importmap" }, IMPORT_MAP),
      h("script", { type: "module", src: "assets/dashboard/browser/main.js" }),
    ],
    h("noscript", "The nearmiss dashboard needs JavaScript."),
  );
}

function scripts(folder: string, prefix: string): [string, SiteFile][] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".js"))
    .map((name) => [
      prefix + name.replaceAll(sep, "/"),
      { type: "text/javascript", text: readFileSync(join(folder, name), "utf8") },
    ]);
}

/** Every file of the dashboard, by its path. A request is only ever looked up here, and never on the disk. */
export function readSite(): Map<string, SiteFile> {
  const diff = join(dirname(createRequire(import.meta.url).resolve("diff/package.json")), "libesm");
  const icon = readFileSync(packagePath("src/dashboard/styles/icon.svg"), "utf8");
  return new Map([
    ["/", { type: "text/html", text: page() }],
    ["/assets/icon.svg", { type: "image/svg+xml", text: icon }],
    [
      "/assets/dashboard.css",
      { type: "text/css", text: readStyles("base", "report", "controls", "problem", "curation") },
    ],
    ...scripts(packagePath("dist/browser"), "/assets/"),
    ...scripts(diff, "/assets/diff/"),
  ]);
}
