export const LIMIT_FIELDS = [
  'max',
  'used',
  'remaining',
  'reset',
  'resetEpoch',
  'resetFraction',
  'resetEpochFraction',
  'resetDuration',
  'resetTime',
  'resetDate',
] as const;

export type LimitField = (typeof LIMIT_FIELDS)[number];

export interface LimitReference {
  limit: string;
  field: string;
}

/** Cuts a header value into text and readings: `limit:<name>.<field>` alone, or in braces within text. */
export function parseLimitHeader(value: string): (string | LimitReference)[] {
  const pieces = value.startsWith('limit:')
    ? ['', value]
    : value.split(/\{(limit:[^.}]+\.[A-Za-z][^}]*)\}/);
  return pieces.flatMap<string | LimitReference>((piece, index) => {
    if (index % 2 === 0) return piece === '' ? [] : [piece];
    const [, limit = '', field = ''] = /^limit:([^.]*)\.?(.*)$/.exec(piece)!;
    return [{ limit, field }];
  });
}
