export type JsonSchema = Record<string, unknown>;

export interface Completion {
  model: string;
  prompt: string;
  maxTokens: number;
  /** The form of the reply, for endpoints that can enforce one. The prompt must describe it too. */
  schema?: JsonSchema;
}

export interface RequestBody {
  model: string;
  messages: { role: "user"; content: string }[];
  max_tokens?: number;
  max_completion_tokens?: number;
  response_format?: { type: "json_schema"; json_schema: { name: string; schema: JsonSchema } };
}

export interface BatchRequest {
  /** The key under which the reply is cached, so a reply needs no record of its request. */
  custom_id: string;
  method: "POST";
  url: "/v1/chat/completions";
  body: RequestBody;
}

/** The schema is not marked strict, since OpenAI then allows no optional key. */
export function requestBody(
  { model, prompt, maxTokens, schema }: Completion,
  limitName: "max_tokens" | "max_completion_tokens",
): RequestBody {
  return {
    model,
    messages: [{ role: "user", content: prompt }],
    [limitName]: maxTokens,
    ...(schema && { response_format: { type: "json_schema", json_schema: { name: "reply", schema } } }),
  };
}
