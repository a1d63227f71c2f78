import { parseDuration } from '../../base/time/duration';
import { defaultBurst, parseRate } from '../../base/time/rate';
import type { Limit } from '../../formats/kinds/limits';
import type { LimitOverride } from '../../formats/kinds/scenario';
import { ConcurrencyCounter } from './concurrency-counter';
import type { Capacity, Counter } from './counter';
import { ExternalUse } from './external-use';
import { RateCounter } from './rate-counter';
import { RollingCounter } from './rolling-counter';
import { SpentCounter } from './spent-counter';
import { calendarRule, firstRequestRule, WindowCounter } from './window-counter';

const FEWEST_BEFORE_SWEEP = 256;
const OTHERS_HOLD_SLOTS_MS = 250;

export function capacityOf(limit: Limit, override: LimitOverride = {}): Capacity {
  if (limit.kind !== 'rate') {
    const declared = limit.max === 'auto' ? limit.initialMax : limit.max;
    return { max: override.max ?? declared!, perSecond: 0 };
  }
  const perSecond = parseRate(override.rate ?? limit.rate!);
  const burst = override.burst ?? (override.rate ? undefined : limit.burst);
  return { max: burst ?? defaultBurst(perSecond), perSecond };
}

/** One limit, with a counter for each scope that is using it. */
export class Meter {
  readonly counters = new Map<string, Counter>();
  readonly capacity: Capacity;
  readonly createCounter: (now: number) => Counter;
  private sweepAt = FEWEST_BEFORE_SWEEP;

  constructor(
    readonly limit: Limit,
    external = new ExternalUse(),
  ) {
    this.capacity = capacityOf(limit);
    this.createCounter = counterFactory(limit, this.capacity, external);
  }

  counterFor(scope: string, now: number): Counter {
    let counter = this.counters.get(scope);
    if (!counter) {
      if (this.counters.size >= this.sweepAt) this.forgetIdle(now);
      counter = this.createCounter(now);
      this.counters.set(scope, counter);
    }
    return counter;
  }

  /** What was spent until `now` stays spent. */
  resize(capacity: Capacity, now: number): void {
    Object.assign(this.capacity, capacity);
    for (const counter of this.counters.values()) counter.followCapacity?.(now);
  }

  /** Leaves nothing in a scope, until the limit's own reset or for `resetInMs`. */
  exhaust(scope: string, now: number, resetInMs: number | undefined): void {
    const counter = this.counterFor(scope, now);
    if (resetInMs === undefined && this.limit.kind !== 'concurrency') {
      return counter.spend(now, counter.read(now).remaining);
    }
    const inner = counter instanceof SpentCounter ? counter.inner : counter;
    this.counters.set(scope, new SpentCounter(inner, now + (resetInMs ?? OTHERS_HOLD_SLOTS_MS)));
  }

  private forgetIdle(now: number): void {
    for (const [scope, counter] of this.counters) {
      if (counter.isIdle(now)) this.counters.delete(scope);
    }
    this.sweepAt = Math.max(FEWEST_BEFORE_SWEEP, this.counters.size * 2);
  }
}

function counterFactory(
  limit: Limit,
  capacity: Capacity,
  external: ExternalUse,
): (now: number) => Counter {
  if (limit.kind === 'rate') return (now) => new RateCounter(capacity, now);
  if (limit.kind === 'concurrency') return () => new ConcurrencyCounter(capacity);

  const window = limit.window!;
  const lengthMs = Math.ceil(parseDuration(window.rolling ?? window.fromFirstRequest ?? '0'));
  if (window.rolling) return () => new RollingCounter(capacity, external, lengthMs);
  const rule = window.period ? calendarRule(window) : firstRequestRule(lengthMs, external);
  return () => new WindowCounter(capacity, external, rule, lengthMs);
}
