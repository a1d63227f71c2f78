import type { Limit } from '../../formats/kinds/limits';
import type { Counter } from './counter';
import { type Drain, ExternalUse } from './external-use';
import { Meter } from './meter';
import {
  appliesTo,
  compileScope,
  costOf,
  type Endpoint,
  type Requester,
  type ScopeOf,
} from './selection';

/** What one request needs of one limit. */
export interface Claim {
  meter: Meter;
  scope: string;
  counter: Counter;
  cost: number;
  /** How long the limit makes the request wait; 0 if it allows it. */
  waitMs: number;
}

interface Charge {
  meter: Meter;
  scopeOf: ScopeOf;
  cost: number;
}

/** A provider's limits. The simulator refuses what they do not allow, and the collector waits. */
export class Budget {
  readonly meters = new Map<string, Meter>();
  private readonly charges = new WeakMap<Endpoint, Charge[]>();

  constructor(limits: readonly Limit[], drainsOf: (limit: string) => Drain[] = () => []) {
    for (const limit of limits) {
      this.meters.set(limit.name, new Meter(limit, new ExternalUse(drainsOf(limit.name))));
    }
  }

  /** Asks every limit that applies, and spends nothing. */
  claim(endpoint: Endpoint, requester: Requester, now: number): Claim[] {
    const claims: Claim[] = [];
    for (const { meter, scopeOf, cost: fixedCost } of this.chargesFor(endpoint)) {
      const scope = scopeOf(requester);
      if (scope === undefined) continue;
      const cost = requester.costOf?.(meter.limit) ?? fixedCost;
      const counter = meter.counterFor(scope, now);
      claims.push({ meter, scope, counter, cost, waitMs: counter.waitMs(now, cost) });
    }
    return claims;
  }

  /** The requester's counter of a limit, whether or not the limit applies to this endpoint. */
  peek(meter: Meter, endpoint: Endpoint, requester: Requester, now: number): Counter | undefined {
    const scope = compileScope(meter.limit, endpoint)(requester);
    return scope === undefined
      ? undefined
      : (meter.counters.get(scope) ?? meter.createCounter(now));
  }

  private chargesFor(endpoint: Endpoint): Charge[] {
    let charges = this.charges.get(endpoint);
    if (!charges) {
      charges = [...this.meters.values()]
        .filter(({ limit }) => appliesTo(limit, endpoint))
        .map((meter) => ({
          meter,
          scopeOf: compileScope(meter.limit, endpoint),
          cost: costOf(meter.limit, endpoint),
        }));
      this.charges.set(endpoint, charges);
    }
    return charges;
  }
}

/** The claim with the longest wait, or undefined when every limit allows the request. */
export function longestWait(claims: readonly Claim[]): Claim | undefined {
  let longest: Claim | undefined;
  for (const claim of claims) if (claim.waitMs > (longest?.waitMs ?? 0)) longest = claim;
  return longest;
}

export function spend(claims: readonly Claim[], now: number): void {
  for (const { counter, cost } of claims) counter.spend(now, cost);
}

/** Takes the request's concurrency slots, and returns the way to free them. */
export function holdSlots(claims: readonly Claim[], expectedEnd: number): () => void {
  const releases = claims.flatMap(({ counter }) => counter.hold?.(expectedEnd) ?? []);
  return () => releases.splice(0).forEach((release) => release());
}
