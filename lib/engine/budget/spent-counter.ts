import { type Counter, reading, type Reading } from './counter';

/** A counter that a scenario holds at zero for a while. */
export class SpentCounter implements Counter {
  constructor(
    readonly inner: Counter,
    private readonly until: number,
  ) {}

  waitMs(now: number, cost: number): number {
    return Math.max(cost > 0 ? this.until - now : 0, this.inner.waitMs(now, cost));
  }

  spend(now: number, cost: number): void {
    this.inner.spend(now, cost);
  }

  read(now: number): Reading {
    const own = this.inner.read(now);
    return now < this.until ? reading(own.max, own.max, this.until) : own;
  }

  isIdle(now: number): boolean {
    return now >= this.until && this.inner.isIdle(now);
  }

  hold(expectedEnd: number): () => void {
    return this.inner.hold?.(expectedEnd) ?? (() => undefined);
  }

  followCapacity(now: number): void {
    this.inner.followCapacity?.(now);
  }
}
