import { parseDuration, SECOND_MS } from '../../base/time/duration';
import type { Claim } from './budget';
import { calendarWindow } from './calendar';
import type { Meter } from './meter';

/** The RateLimit and RateLimit-Policy headers of the IETF's draft, with a member for each limit. */
export function ietfHeadersOf(claims: readonly Claim[], now: number): Record<string, string> {
  if (claims.length === 0) return {};
  const states = claims.map(({ meter, counter }) => {
    const { remaining, resetAt } = counter.read(now);
    return `"${meter.limit.name}";r=${remaining};t=${Math.ceil((resetAt - now) / SECOND_MS)}`;
  });
  const policies = claims.map(
    ({ meter }) => `"${meter.limit.name}";q=${meter.capacity.max};${spanOf(meter, now)}`,
  );
  return { ratelimit: states.join(', '), 'ratelimit-policy': policies.join(', ') };
}

function spanOf({ limit: { kind, window = {} }, capacity }: Meter, now: number): string {
  if (kind === 'concurrency') return 'qu="concurrent-requests"';
  if (kind === 'rate') return `w=${Math.ceil(capacity.max / capacity.perSecond)}`;
  const length = window.rolling ?? window.fromFirstRequest;
  const { start, end } = length
    ? { start: 0, end: parseDuration(length) }
    : calendarWindow(window, now);
  return `w=${Math.ceil((end - start) / SECOND_MS)}`;
}
