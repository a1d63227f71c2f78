import { TapyrSimError } from '../errors';

/** Milliseconds, or a Go duration such as `800ms` or `1h30m`. */
export type Duration = number | string;

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNIT_NS: Record<string, number> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  μs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 60e9,
  h: 3600e9,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;
const LONGEST_NS = 2 ** 63;

/** Reads a Go duration as milliseconds. It may be negative or fractional. */
export function parseDuration(text: string): number {
  const terms = text.replace(/^[+-]/, '');
  if (terms === '0') return 0;

  let nanoseconds = 0;
  let consumed = 0;
  for (const [term, amount, unit] of terms.matchAll(TERM)) {
    nanoseconds += Math.round(Number(amount) * UNIT_NS[unit!]!);
    consumed += term.length;
  }
  if (consumed === 0 || consumed < terms.length || nanoseconds > LONGEST_NS) {
    throw new TapyrSimError(`${JSON.stringify(text)} is not a duration: ${adviceFor(text)}`);
  }
  return (text.startsWith('-') ? 0 - nanoseconds : nanoseconds) / 1e6;
}

function adviceFor(text: string): string {
  const days = /^(\d+) ?d(ays?)?$/i.exec(text);
  if (days) return `there is no unit for days, write ${Number(days[1]) * 24}h`;
  if (/^[\d.]+$/.test(text)) return `add a unit, as in ${text}s`;
  if (/[A-Z\s]/.test(text)) return 'write it in lower case and without spaces, as in 1h30m';
  return 'write it like 800ms, 10s or 1h30m, up to 290 years';
}

/** A span of time that a caller passed in: finite and not negative. */
export function toMilliseconds(duration: Duration): number {
  const milliseconds = typeof duration === 'string' ? parseDuration(duration) : duration;
  if (!Number.isFinite(milliseconds) || milliseconds < 0) {
    throw new TapyrSimError(
      `${String(duration)} is not a span of time: pass 0 or more milliseconds, or text like "5m"`,
    );
  }
  return milliseconds;
}

/** The inverse of `parseDuration`, to the millisecond. */
export function formatDuration(milliseconds: number): string {
  const total = Math.round(milliseconds);
  if (total > 0 && total < SECOND_MS) return `${total}ms`;
  const terms: [number, string][] = [
    [Math.floor(total / HOUR_MS), 'h'],
    [Math.floor((total % HOUR_MS) / MINUTE_MS), 'm'],
    [(total % MINUTE_MS) / SECOND_MS, 's'],
  ];
  const written = terms.filter(([amount]) => amount > 0).map(([amount, unit]) => amount + unit);
  return written.join('') || '0s';
}
