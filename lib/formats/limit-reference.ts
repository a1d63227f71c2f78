import type { LimitState } from './kinds/response-function';

export const LIMIT_FIELDS: readonly (keyof LimitState)[] = [
  'max',
  'used',
  'remaining',
  'reset',
  'resetEpoch',
];

/** Reads a header value of the form `limit:<name>.<field>`. Any other value is plain text. */
export function parseLimitReference(value: string): { limit: string; field: string } | undefined {
  const match = /^limit:([^.]*)\.?(.*)$/.exec(value);
  return match ? { limit: match[1]!, field: match[2]! } : undefined;
}
