import { type Capacity, type Counter, type Reading, reading } from './counter';

export class ConcurrencyCounter implements Counter {
  /** When each slot is expected back, which is what makes a Retry-After true. */
  private readonly slots: number[] = [];

  constructor(private readonly capacity: Capacity) {}

  waitMs(now: number): number {
    const excess = this.slots.length - this.capacity.max;
    if (excess < 0) return 0;
    const freeAt = [...this.slots].sort((left, right) => left - right)[excess] ?? now;
    return Math.max(1, freeAt - now);
  }

  /** A request that is answered at once never overlaps another, so only `hold` takes a slot. */
  spend(): void {}

  hold(until: number): () => void {
    this.slots.push(until);
    return () => this.slots.splice(this.slots.indexOf(until), 1);
  }

  read(now: number): Reading {
    return reading(this.capacity.max, this.slots.length, now + this.waitMs(now));
  }

  isIdle(): boolean {
    return this.slots.length === 0;
  }
}
