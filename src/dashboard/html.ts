import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../domain/package-path.js";
import { type Child, h } from "./views/markup.js";

const VOID_TAGS = new Set(["meta", "link"]);
/** Their text is code of ours, which a browser does not unescape. */
const RAW_TAGS = new Set(["style", "script"]);

function escaped(text: string | number | boolean): string {
  return String(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function toHtml(child: Child): string {
  if (Array.isArray(child)) return child.map(toHtml).join("");
  if (typeof child === "string" || typeof child === "number") return escaped(child);
  if (!child || !("tag" in child)) return "";
  const { tag, attributes, children } = child;
  const written = Object.entries(attributes).map(([name, value]) =>
    value === undefined || value === false || typeof value === "function" ? "" : ` ${name}="${escaped(value)}"`,
  );
  const open = `<${tag}${written.join("")}>`;
  return VOID_TAGS.has(tag) ? open : `${open}${RAW_TAGS.has(tag) ? children.join("") : toHtml(children)}</${tag}>`;
}

export function htmlDocument(title: string, head: Child, body: Child): string {
  const meta = [
    h("meta", { charset: "utf-8" }),
    h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
  ];
  const page = h("html", { lang: "en" }, h("head", meta, h("title", title), head), h("body", body));
  return `<!doctype html>\n${toHtml(page)}\n`;
}

/** How a content security policy names one inline script or style. */
export function hashSource(code: string): string {
  return `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
}

/** A browser reads inline text with Unix line ends, and its hash must match. */
export function readStyles(...names: string[]): string {
  const sheets = names.map((name) => readFileSync(packagePath("src/dashboard/styles", `${name}.css`), "utf8"));
  return sheets.join("\n").replaceAll("\r", "");
}
