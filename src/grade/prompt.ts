import { PROFILES } from "../domain/languages/index.js";
import type { Suite } from "../domain/problem.js";
import type { Language, Program } from "../domain/program.js";
import { definedName, indentOf, topLevelName } from "./definitions.js";

const FUTURE_IMPORT = /^from __future__ import [\w, ]+/gm;

/** The prompt's lines above the top-level definition that holds the entry point: its imports and helpers. */
function linesAboveStub(prompt: string, entryPoint: string, language: Language): string[] {
  const lines = prompt.split("\n");
  let end = lines.findLastIndex((line) => definedName(line, language) === entryPoint);
  while (end > 0 && topLevelName(lines[end] as string, language) === undefined) end--;
  while (end > 0 && lines[end - 1]?.startsWith("@")) end--;
  return lines.slice(0, Math.max(end, 0));
}

/** JavaScript refuses a second declaration of a name, so the prompt's give way to the solution's. */
function withoutRedeclared(lines: string[], code: string): string[] {
  const declaration = /\b(?:const|let|var|function|class) +([\w$]+)/g;
  const unindented = code.split("\n").filter((line) => indentOf(line) === 0);
  const declared = new Set([...unindented.join("\n").matchAll(declaration)].map((match) => match[1]));
  let dropping = false;
  return lines.filter((line) => {
    const name = topLevelName(line, "javascript");
    if (name !== undefined) dropping = declared.has(name) || code.includes(line.trim());
    else if (line.startsWith("/*")) dropping = false;
    return !dropping && !(line.includes("require(") && unindented.includes(line));
  });
}

/** A whole program, with the imports and helpers of the problem's prompt put before it. Safe to apply twice. */
export function withPrompt<P extends Program>(program: P, suite: Pick<Suite, "prompt" | "entry_point">): P {
  const { code, language } = program;
  const { functions } = PROFILES[language];
  if (!suite.prompt || !suite.entry_point || !functions) return program;
  const above = linesAboveStub(suite.prompt, suite.entry_point, language);
  const lines = functions.redeclares ? above : withoutRedeclared(above, code);
  const defines = functions.redeclares || lines.some((line) => /^(?:const|let|var|function|class|async)\b/.test(line));
  const prelude = lines.join("\n").trim();
  if (!defines || code.includes(prelude)) return program;
  const futures = code.match(FUTURE_IMPORT) ?? [];
  const rest = futures.length > 0 ? code.replace(FUTURE_IMPORT, "") : code;
  return { ...program, code: [...futures, prelude, rest.replace(/^#!.*/, "")].join("\n") };
}

/** The indent of the body that a Python prompt leaves open. */
function bodyIndentOf(prompt: string): number {
  const header = prompt.split("\n").findLast((line) => /^\s*(?:async )?def /.test(line));
  return indentOf(header ?? "") + 4;
}

/** Restores an indent that was trimmed from the first line, or left off every line. */
function indentBody(body: string, indent: number): string {
  const lines = body.split("\n");
  const [first = "", ...rest] = lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
  if (indentOf(first) > 0) return body;
  const pad = " ".repeat(indent);
  const opensShallowBlock = first.trimEnd().endsWith(":") && indentOf(rest[0] ?? "") <= indent;
  const everyLine = opensShallowBlock || rest.some((line) => indentOf(line) === 0);
  const firstAt = lines.indexOf(first);
  return lines.map((line, at) => (everyLine || at === firstAt ? pad + line : line)).join("\n");
}

/** Moves a body that is indented by a tab, or by too few spaces, to where the prompt's docstring stands. */
function alignBody(body: string, prompt: string): string {
  const wanted = /^( +)r?["']{3}/m.exec(prompt.slice(prompt.lastIndexOf("def ")))?.[1];
  const given = /^([ \t]*)[^\s#]/m.exec(body)?.[1];
  if (!wanted || !given || given.length >= wanted.length) return body;
  // A tokenizer may swallow one space, of the first line only.
  const firstOnly = given.length === wanted.length - 1 && body.includes(`\n${wanted}`);
  return body.replace(new RegExp(`^${given}`, firstOnly ? "m" : "gm"), wanted);
}

/** The prompt, continued by a bare function body. */
export function continuePrompt(prompt: string, body: string, language: Language): string {
  const head = `${prompt.trimEnd()}\n`;
  if (PROFILES[language].indented) return head + indentBody(alignBody(body, prompt), bodyIndentOf(prompt));
  const closed = /^\}/m.test(body) || body.split("}").length > body.split("{").length;
  return closed ? head + body : `${head}${body}\n}`;
}
