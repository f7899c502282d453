/** Every error code, with the HTTP status that carries it. */
export const ERROR_STATUS = {
  bad_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  too_large: 413,
  invalid_input: 422,
  checker_failed: 422,
  no_public_tests: 422,
  model_refused: 422,
  overloaded: 429,
  internal: 500,
  toolchain_missing: 503,
  jail_unavailable: 503,
  unavailable: 503,
  disk_full: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** An error as a reply carries it. */
export interface ErrorBody {
  error: { code: ErrorCode; message: string };
}

/** A fault of the request or of the service. It is never turned into a verdict or a reward. */
export class NearmissError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "NearmissError";
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
