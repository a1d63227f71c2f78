/** A limit's present values. Scenarios and header sync change them under all of its counters. */
export interface Capacity {
  /** For a rate, the burst. */
  max: number;
  perSecond: number;
}

export interface Reading {
  max: number;
  used: number;
  remaining: number;
  resetAt: number;
}

/** The use of one limit within one scope. It keeps no timer: each call says what time it is. */
export interface Counter {
  /** How long until `cost` would be allowed; 0 if it is now. */
  waitMs(now: number, cost: number): number;
  /** A negative cost gives back what was spent. */
  spend(now: number, cost: number): void;
  read(now: number): Reading;
  /** Whether a new counter would behave the same, so that this one can be forgotten. */
  isIdle(now: number): boolean;
  /** Takes a slot of a concurrency limit, and returns the way to free it. */
  hold?(expectedEnd: number): () => void;
  /** Called when the capacity has changed. */
  followCapacity?(now: number): void;
}

export function reading(max: number, used: number, resetAt: number): Reading {
  return { max, used, remaining: Math.max(0, max - used), resetAt };
}
