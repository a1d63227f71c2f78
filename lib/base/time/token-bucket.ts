import { SECOND_MS } from './duration';

/** Absorbs rounding, so that a caller who waits as long as it was told finds its token. */
const TOLERANCE = 1e-9;

/** A token bucket that starts full. It keeps no timer: each call says what time it is. */
export class TokenBucket {
  private tokens: number;

  constructor(
    private perSecond: number,
    private burst: number,
    private refilledAt: number,
  ) {
    this.tokens = burst;
  }

  /** Whole tokens that could be taken now. */
  available(now: number): number {
    this.refill(now);
    return Math.max(0, Math.floor(this.tokens + TOLERANCE));
  }

  /** Whole milliseconds until the bucket holds `cost` tokens. */
  waitMs(now: number, cost: number): number {
    this.refill(now);
    const missing = cost - this.tokens - TOLERANCE;
    return missing <= 0 ? 0 : Math.ceil((missing / this.perSecond) * SECOND_MS);
  }

  /** A negative cost gives tokens back. */
  take(now: number, cost: number): void {
    this.refill(now);
    this.tokens = Math.min(this.burst, this.tokens - cost);
  }

  /** Time up to `now` is credited at the old rate. An untouched bucket stays full. */
  resize(now: number, perSecond: number, burst: number): void {
    this.refill(now);
    this.tokens = this.tokens >= this.burst ? burst : Math.min(this.tokens, burst);
    this.perSecond = perSecond;
    this.burst = burst;
  }

  private refill(now: number): void {
    // A clock that is set back earns nothing, and loses nothing either.
    const earned = (Math.max(0, now - this.refilledAt) * this.perSecond) / SECOND_MS;
    this.tokens = Math.min(this.burst, this.tokens + earned);
    this.refilledAt = now;
  }
}
