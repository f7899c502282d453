import { type Command, InvalidArgumentError, Option } from "commander";

/** The options that every client command has. */
export interface ClientOptions {
  url?: URL;
  json?: boolean;
}

export interface CommandHelp {
  summary: string;
  /** Whole command lines. */
  examples: string[];
}

/** A command with examples in its help. `usage` is commander's: `evolve <dataset>`. */
export function defineCommand(parent: Command, usage: string, { summary, examples }: CommandHelp): Command {
  const lines = examples.map((example) => `  ${example}`).join("\n");
  return parent
    .command(usage)
    .description(summary)
    .addHelpText("after", `\nExample${examples.length > 1 ? "s" : ""}:\n${lines}`);
}

/** A command that talks to the API: it also gets `--json` and `--url`. Its action calls `withClient`. */
export function defineClientCommand(parent: Command, usage: string, help: CommandHelp): Command {
  const url = new Option("--url <url>", "use this server, with NEARMISS_TOKEN").env("NEARMISS_URL").argParser(parseUrl);
  return defineCommand(parent, usage, help).option("--json", "print the result as JSON").addOption(url);
}

function parseUrl(text: string): URL | undefined {
  if (!text) return undefined;
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) throw new InvalidArgumentError("Give an http or https URL.");
  return new URL(text);
}

function numberParser(kind: string, form: RegExp, least: number, most: number): (text: string) => number {
  const range = most < Number.MAX_SAFE_INTEGER ? ` from ${least} to ${most}` : `, at least ${least}`;
  return (text) => {
    if (form.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a ${kind}${least > Number.MIN_SAFE_INTEGER ? range : ""}.`);
  };
}

/** An option's parser. A bad value is a usage error. */
export function wholeNumber(least = Number.MIN_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return numberParser("whole number", /^-?\d+$/, least, most);
}

export function decimalNumber(
  least = Number.MIN_SAFE_INTEGER,
  most = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return numberParser("number", /^-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?$/i, least, most);
}

/** The parser of `--suite`. */
export function suiteVersion(text: string): "original" | "latest" | number {
  if (text === "original" || text === "latest") return text;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give original, latest or a version number.");
}
