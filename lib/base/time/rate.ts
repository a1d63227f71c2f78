import { TapyrSimError } from '../errors';

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600 };

/** Reads `10/s`, `20/m` or `100/h` as requests per second. */
export function parseRate(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)\/([smh])$/.exec(text) ?? [];
  if (unit === undefined || Number(amount) === 0) {
    throw new TapyrSimError(
      `${JSON.stringify(text)} is not a rate: write a number above 0 and /s, /m or /h, as in 10/s`,
    );
  }
  return Number(amount) / SECONDS_IN[unit]!;
}

/** One second's worth of requests, and at least one. */
export function defaultBurst(perSecond: number): number {
  return Math.max(1, Math.floor(perSecond));
}
