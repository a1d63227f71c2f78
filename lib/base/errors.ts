/**
 * Bad input or misuse. The message is written for the person who can fix it, so the CLI prints it
 * without a stack trace. Simulated failures (a 401, a 429, an outage) are never exceptions.
 */
export class TapyrSimError extends Error {
  override name = 'TapyrSimError';
}

/** Errors from Node's own modules fail `instanceof Error` inside Jest's sandbox, so ask the value. */
export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === 'string' ? message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}
