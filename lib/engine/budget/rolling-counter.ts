import { MINUTE_MS } from '../../base/time/duration';
import { type Capacity, type Counter, type Reading, reading } from './counter';
import type { ExternalUse } from './external-use';

const BUCKETS_PER_WINDOW = 1440;

interface Bucket {
  openedAt: number;
  /** One window after its latest request, so that no true window ever holds more than the max. */
  expiresAt: number;
  spent: number;
}

/** A quota over the last so many hours, counted in buckets of at most a minute. */
export class RollingCounter implements Counter {
  private readonly buckets: Bucket[] = [];
  private readonly bucketMs: number;
  private spent = 0;

  constructor(
    private readonly capacity: Capacity,
    private readonly external: ExternalUse,
    private readonly lengthMs: number,
  ) {
    this.bucketMs = Math.min(MINUTE_MS, Math.ceil(lengthMs / BUCKETS_PER_WINDOW));
  }

  waitMs(now: number, cost: number): number {
    if (cost <= this.read(now).remaining) return 0;

    // Room appears when a bucket expires, or little by little as external use leaves the window.
    let spent = this.spent;
    let expired = 0;
    for (let time = now; time < now + this.lengthMs;) {
      const nextExpiry = this.buckets[expired]?.expiresAt ?? Infinity;
      time = this.external.isNone ? nextExpiry : Math.min(nextExpiry, time + this.bucketMs);
      if (time === Infinity) break;
      if (time === nextExpiry) spent -= this.buckets[expired++]!.spent;
      if (spent + this.externalAt(time) + cost <= this.capacity.max) return time - now;
    }
    return this.lengthMs;
  }

  spend(now: number, cost: number): void {
    this.expire(now);
    const latest = this.buckets.at(-1);
    if (cost <= 0) {
      const refund = Math.min(-cost, latest?.spent ?? 0);
      if (latest) latest.spent -= refund;
      this.spent -= refund;
      return;
    }
    if (latest && now - latest.openedAt < this.bucketMs) {
      latest.spent += cost;
      latest.expiresAt = now + this.lengthMs;
    } else {
      this.buckets.push({ openedAt: now, expiresAt: now + this.lengthMs, spent: cost });
    }
    this.spent += cost;
  }

  read(now: number): Reading {
    this.expire(now);
    const resetAt = this.buckets[0]?.expiresAt ?? now + this.lengthMs;
    return reading(this.capacity.max, this.spent + this.externalAt(now), resetAt);
  }

  isIdle(now: number): boolean {
    this.expire(now);
    return this.spent === 0;
  }

  private externalAt(time: number): number {
    return this.external.between(time - this.lengthMs, time);
  }

  private expire(now: number): void {
    while (this.buckets[0] && this.buckets[0].expiresAt <= now) {
      this.spent -= this.buckets.shift()!.spent;
    }
  }
}
