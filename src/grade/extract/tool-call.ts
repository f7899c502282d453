const ARGUMENT = "code|source_code|source|solution|program|script|completion|answer|content|file_text";
const CODE_NAMES = ARGUMENT.split("|");
/** The templates of Qwen3-Coder and Seed, of MiniMax, and of GLM write arguments between tags. */
const TAGGED_ARGUMENT = new RegExp(
  `<parameter(?:=| name=")(?:${ARGUMENT})"?>|<arg_key>(?:${ARGUMENT})</arg_key>\\s{0,8}<arg_value>`,
);
const MAX_DEPTH = 6;

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function codeArgument(value: unknown, depth: number): string | undefined {
  if (depth > MAX_DEPTH || typeof value !== "object" || value === null) return undefined;
  const fields = value as Record<string, unknown>;
  const own = CODE_NAMES.map((name) => fields[name]).find((field) => typeof field === "string");
  if (own !== undefined) return own;
  // OpenAI's form holds the arguments as JSON in a string.
  const inner = typeof fields.arguments === "string" ? [parsed(fields.arguments)] : Object.values(fields);
  return inner.map((item) => codeArgument(item, depth + 1)).findLast((code) => code !== undefined);
}

/** The code that a tool call passes, or undefined if it passes none or is cut off. */
export function codeInCall(call: string): string | undefined {
  const tag = /^\s*[[{]/.test(call) ? null : TAGGED_ARGUMENT.exec(call);
  if (tag) {
    const [code, rest] = call.slice(tag.index + tag[0].length).split(/<\/(?:parameter|arg_value)>/, 2);
    return rest === undefined ? undefined : code;
  }
  const objects = call.slice(call.indexOf("{"), call.lastIndexOf("}") + 1);
  return codeArgument(parsed(`[${objects}]`), 0);
}
