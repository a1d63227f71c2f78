import { TokenBucket } from '../../base/time/token-bucket';
import { type Capacity, type Counter, type Reading, reading } from './counter';

export class RateCounter implements Counter {
  private readonly bucket: TokenBucket;

  constructor(
    private readonly capacity: Capacity,
    now: number,
  ) {
    this.bucket = new TokenBucket(capacity.perSecond, capacity.max, now);
  }

  waitMs(now: number, cost: number): number {
    // A scenario may shrink the burst below a request's cost. A full bucket then lets it through.
    return cost === 0 ? 0 : this.bucket.waitMs(now, Math.min(cost, this.capacity.max));
  }

  spend(now: number, cost: number): void {
    this.bucket.take(now, cost);
  }

  read(now: number): Reading {
    const { max } = this.capacity;
    return reading(max, max - this.bucket.available(now), now + this.bucket.waitMs(now, max));
  }

  isIdle(now: number): boolean {
    return this.bucket.available(now) >= this.capacity.max;
  }

  followCapacity(now: number): void {
    this.bucket.resize(now, this.capacity.perSecond, this.capacity.max);
  }
}
