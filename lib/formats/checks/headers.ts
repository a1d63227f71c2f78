import { LIMIT_FIELDS, parseLimitHeader } from '../limit-reference';
import type { Place } from '../place';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

export function checkHeaderNames(
  headers: Readonly<Record<string, unknown>> | undefined,
  place: Place,
): void {
  place.entries(headers, (_, at, name) => {
    if (!HEADER_NAME.test(name)) at.report('a header name has no spaces or colons', 'key');
  });
}

/** For headers whose values may be readings of a limit. */
export function checkLimitHeaders(
  headers: Readonly<Record<string, string>> | undefined,
  place: Place,
  limitNames: readonly string[],
): void {
  checkHeaderNames(headers, place);
  place.entries(headers, (value, at) => {
    for (const piece of parseLimitHeader(value)) {
      if (typeof piece === 'string') continue;
      at.refersTo(piece.limit, 'limit', limitNames);
      at.refersTo(piece.field, 'reading', LIMIT_FIELDS);
    }
  });
}
