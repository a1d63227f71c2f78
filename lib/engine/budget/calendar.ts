import { tzOffset } from '@date-fns/tz/tzOffset';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/time/duration';
import type { Weekday, QuotaWindow } from '../../formats/kinds/limits';

/** From `start` up to, and not including, `end`, in epoch milliseconds. */
export interface Span {
  start: number;
  end: number;
}

const WEEKDAYS: Weekday[] = [
  'sunday',
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
];

/** The calendar window that holds `now`. A "wall" time is a zone's clock reading, taken as UTC. */
export function calendarWindow(window: QuotaWindow, now: number): Span {
  const { period, timezone = 'UTC', resetAt = '00:00' } = window;
  const wallNow = now + offsetAt(timezone, now);

  if (period === 'minute' || period === 'hour') {
    const length = period === 'minute' ? MINUTE_MS : HOUR_MS;
    const start = now - modulo(wallNow, length);
    return { start, end: start + length };
  }

  const [hours, minutes] = resetAt.split(':').map(Number) as [number, number];
  const boundary = (step: number): number =>
    instantOf(resetDay(window, wallNow, step) + hours * HOUR_MS + minutes * MINUTE_MS, timezone);

  let step = 0;
  while (boundary(step) > now) step--;
  while (boundary(step + 1) <= now) step++;
  return { start: boundary(step), end: boundary(step + 1) };
}

/** Midnight of the day on which the window resets, `step` periods from the present one. */
function resetDay(window: QuotaWindow, wallNow: number, step: number): number {
  const today = wallNow - modulo(wallNow, DAY_MS);
  const date = new Date(today);
  if (window.period === 'day') return today + step * DAY_MS;
  if (window.period === 'week') {
    const daysIn = modulo(date.getUTCDay() - WEEKDAYS.indexOf(window.weekStart ?? 'monday'), 7);
    return today + (step * 7 - daysIn) * DAY_MS;
  }
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + step];
  return Math.min(Date.UTC(year, month, window.monthDay ?? 1), Date.UTC(year, month + 1, 0));
}

/** A wall time that repeats means its first occurrence. One in a gap moves forward by the gap. */
function instantOf(wall: number, timezone: string): number {
  const byOldOffset = wall - offsetAt(timezone, wall - DAY_MS);
  const byNewOffset = wall - offsetAt(timezone, wall + DAY_MS);
  const showsWall = (instant: number): boolean => instant + offsetAt(timezone, instant) === wall;
  return [byOldOffset, byNewOffset].find(showsWall) ?? byOldOffset;
}

function offsetAt(timezone: string, instant: number): number {
  return timezone === 'UTC' ? 0 : tzOffset(timezone, new Date(instant)) * MINUTE_MS;
}

function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}
