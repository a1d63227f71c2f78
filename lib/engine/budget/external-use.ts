import { HOUR_MS } from '../../base/time/duration';
import type { Span } from './calendar';

export interface Drain extends Span {
  ratePerHour: number;
}

/** What other clients spend of a quota. It is computed from the time, and so never from requests. */
export class ExternalUse {
  private readonly drains: Drain[];

  constructor(drains: readonly Drain[] = []) {
    this.drains = drains.filter((drain) => drain.ratePerHour > 0);
  }

  get isNone(): boolean {
    return this.drains.length === 0;
  }

  between(start: number, end: number): number {
    let total = 0;
    for (const drain of this.drains) {
      const overlapMs = Math.min(end, drain.end) - Math.max(start, drain.start);
      if (overlapMs > 0) total += overlapMs * drain.ratePerHour;
    }
    return Math.floor(total / HOUR_MS);
  }

  /** The first stretch of spending at or after `time`. */
  nextFrom(time: number): Span | undefined {
    return this.drains
      .filter((drain) => drain.end > time)
      .map((drain) => ({ start: Math.max(time, drain.start), end: drain.end }))
      .sort((left, right) => left.start - right.start)[0];
  }
}
