import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, NearmissError } from "../domain/errors.js";
import { packagePath } from "../domain/package-path.js";

/** Prompt texts by name: the file's name less `.md`. */
export type Prompts = Record<string, string>;

export const PROMPT_FOLDER = packagePath("src/evolve/model/prompts");
const SLOT = /\{\{\s*(\w+)\s*\}\}/g;
let shipped: Prompts | undefined;

function readFolder(folder: string): Prompts {
  const files = readdirSync(folder).filter((file) => file.endsWith(".md"));
  return Object.fromEntries(files.sort().map((file) => [file.slice(0, -3), readFileSync(join(folder, file), "utf8")]));
}

function shippedPrompts(): Prompts {
  shipped ??= readFolder(PROMPT_FOLDER);
  return shipped;
}

function slotsOf(template: string): string[] {
  return [...new Set([...template.matchAll(SLOT)].map(([slot, name]) => name ?? slot))];
}

/** Throws `invalid_input` for a prompt that evolve does not have, or a `{{slot}}` that it would not fill. */
export function checkPrompts(overrides: Prompts = {}): void {
  for (const [name, text] of Object.entries(overrides)) {
    const original = Object.hasOwn(shippedPrompts(), name) ? shippedPrompts()[name] : undefined;
    const refuse = (what: string): NearmissError => new NearmissError("invalid_input", `prompt ${name}.md ${what}`);
    if (original === undefined) throw refuse(`is not one of ${Object.keys(shippedPrompts()).join(", ")}`);
    if (!text.trim()) throw refuse("is empty");
    const unknown = slotsOf(text).find((slot) => !slotsOf(original).includes(slot));
    if (unknown) throw refuse(`has no slot {{${unknown}}}; its slots are ${slotsOf(original).join(", ")}`);
  }
}

/** For the command line, which sends the texts: a request never names a file on the server. */
export function readPromptFolder(folder: string): Prompts {
  let prompts: Prompts;
  try {
    prompts = readFolder(folder);
  } catch (error) {
    throw new NearmissError("invalid_input", `cannot read the prompts in ${folder}: ${messageOf(error)}`);
  }
  if (!Object.keys(prompts).length) throw new NearmissError("invalid_input", `${folder} holds no .md prompt`);
  checkPrompts(prompts);
  return prompts;
}

/** Slots are filled in one pass, so braces in a statement or a program stay as they are. */
export function renderPrompt(name: string, values: Record<string, string>, overrides: Prompts = {}): string {
  const template = overrides[name] ?? shippedPrompts()[name];
  if (template === undefined) throw new NearmissError("internal", `the package lacks the prompt ${name}.md`);
  return template.replace(SLOT, (slot, key: string) => values[key] ?? slot).trim();
}
