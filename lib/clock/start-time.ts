import { TapyrSimError } from '../base/errors';

const DEFAULT_START = '2026-01-01T00:00:00Z';

const ISO_WITHOUT_ZONE = /^[\d+-]+T[\d:.]+$/i;
const NAMES_ZONE = /(\dZ|\b(Z|UTC?|GMT|[ECMP][SD]T))\b|:\d\d(\.\d+)?\s*(am|pm)?\s*[+-]\d/i;

/** Epoch milliseconds. A text that names no zone is in UTC, so that it means one time everywhere. */
export function startTimeOf(start: Date | string | undefined): number {
  const asWritten = new Date(start ?? DEFAULT_START).getTime();
  if (Number.isNaN(asWritten)) {
    throw new TapyrSimError(
      `start: "${String(start)}" is not a time; write it like ${DEFAULT_START}`,
    );
  }
  if (typeof start !== 'string' || NAMES_ZONE.test(start)) return asWritten;
  return Date.parse(ISO_WITHOUT_ZONE.test(start) ? `${start}Z` : `${start} UTC`);
}
