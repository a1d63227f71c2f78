import type { QuotaWindow } from '../../formats/kinds/limits';
import { calendarWindow, type Span } from './calendar';
import { type Capacity, type Counter, type Reading, reading } from './counter';
import type { ExternalUse } from './external-use';

/** The window that is open at `now`, given when the last one ended. Undefined if none is. */
export type WindowRule = (now: number, lastEnd: number) => Span | undefined;

export function calendarRule(window: QuotaWindow): WindowRule {
  // Time zone arithmetic is slow, and every counter of a limit is in the same window.
  let current: Span | undefined;
  return (now) => {
    if (!current || now < current.start || now >= current.end)
      current = calendarWindow(window, now);
    return current;
  };
}

/** Another client's requests open windows too, one after another for as long as it is spending. */
export function firstRequestRule(lengthMs: number, external: ExternalUse): WindowRule {
  return (now, lastEnd) => {
    let spending = external.nextFrom(lastEnd);
    while (spending && spending.start <= now) {
      const lastRequestAt = Math.min(now, spending.end - 1);
      const start = lastRequestAt - ((lastRequestAt - spending.start) % lengthMs);
      if (now < start + lengthMs) return { start, end: start + lengthMs };
      spending = external.nextFrom(start + lengthMs);
    }
    return undefined;
  };
}

/** A quota that starts again from nothing when its window ends. */
export class WindowCounter implements Counter {
  private window: Span = { start: -Infinity, end: -Infinity };
  private spent = 0;

  constructor(
    private readonly capacity: Capacity,
    private readonly external: ExternalUse,
    private readonly rule: WindowRule,
    /** The length of a window that a request opens. */
    private readonly lengthMs = 0,
  ) {}

  waitMs(now: number, cost: number): number {
    const { remaining, resetAt } = this.read(now);
    return cost <= remaining ? 0 : resetAt - now;
  }

  spend(now: number, cost: number): void {
    if (!this.isOpen(now) && cost > 0) this.window = { start: now, end: now + this.lengthMs };
    this.spent = Math.max(0, this.spent + cost);
  }

  read(now: number): Reading {
    if (!this.isOpen(now)) return reading(this.capacity.max, 0, now + this.lengthMs);
    const used = this.spent + this.external.between(this.window.start, now);
    return reading(this.capacity.max, used, this.window.end);
  }

  isIdle(now: number): boolean {
    return !this.isOpen(now) || (this.spent === 0 && this.lengthMs === 0);
  }

  private isOpen(now: number): boolean {
    if (now < this.window.end) return true;
    this.spent = 0;
    this.window = this.rule(now, this.window.end) ?? this.window;
    return now < this.window.end;
  }
}
