/** What to do about a request that failed. */
export type Remedy =
  /** No request will work until a person changes something. */
  | { action: "stop"; advice: string }
  | { action: "retry"; afterMs: number | undefined }
  | { action: "rename_limit" | "lower_limit" | "give_up" };

/** An HTTP error, or with no status a time-out, a lost connection or a body that made no sense. */
export interface Failure {
  status?: number;
  message: string;
  headers?: Headers;
}

const MAX_WAIT_MS = 15 * 60_000;
const KEY_ADVICE = "check OPENAI_API_KEY";
const NAME_ADVICE = "check the name given to --model, and that OPENAI_BASE_URL ends in /v1";

/** Endpoints differ in the status that they give these. */
const COMPLAINTS: [RegExp, Remedy][] = [
  [/insufficient_quota|exceeded your current quota/i, { action: "stop", advice: "the account has no credit left" }],
  [/invalid.api.key|api key.{0,20}(?:not valid|invalid)/i, { action: "stop", advice: KEY_ADVICE }],
  [
    /model_not_found|(?:invalid|unknown|valid) model|model\W.{0,100}(?:not found|does not exist)/i,
    { action: "stop", advice: NAME_ADVICE },
  ],
  [/(?:unsupported|not supported).*max_completion_tokens/is, { action: "rename_limit" }],
  [
    /context.(?:length|size|window)|max_\w*tokens.{0,40}(?:too large|less than|greater than|at most)/i,
    { action: "lower_limit" },
  ],
];

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const readings = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.min(Math.max(wait, 0), MAX_WAIT_MS);
}

/** Servers without structured output, or with a grammar that cannot take the schema, answer with 400, 422 or 500. */
export function refusesSchema({ status, message }: Failure): boolean {
  return status !== undefined && /response.format|schema|grammar|structured.output|guided/i.test(message);
}

export function remedyFor({ status, message, headers }: Failure): Remedy {
  if (status === undefined || status >= 500) return { action: "retry", afterMs: retryAfterMs(headers) };
  if (status === 401 || status === 403) return { action: "stop", advice: KEY_ADVICE };
  if (status === 402) return { action: "stop", advice: "the account has no credit left" };
  if (status === 404 || status === 405) return { action: "stop", advice: NAME_ADVICE };
  const known = COMPLAINTS.find(([pattern]) => pattern.test(message))?.[1];
  if (known) return known;
  return [408, 409, 429].includes(status) ? { action: "retry", afterMs: retryAfterMs(headers) } : { action: "give_up" };
}
