// What a request costs where that depends on the request, and on its answer.
import { isStream } from '../../base/http/body';
import { decodeText } from '../../base/http/bytes';
import { eventFormatOf, watchEvents } from '../../base/http/events';
import type { Reply } from '../../base/http/reply';
import { tryParseJson } from '../../base/json/json';
import type { Limit } from '../../formats/kinds/limits';
import { costedRequestOf, workOutCost } from '../budget/costs';
import type { World } from '../world';
import { meter } from './admit';
import type { Arrived, Metered } from './call';

export function costOfRequest(
  { limitPolicies }: World,
  { request, entry }: Arrived,
  limit: Limit,
): number | undefined {
  const { cost } = limitPolicies.get(limit)!;
  return cost && workOutCost(limit.name, entry, () => cost({ request: costedRequestOf(request) }));
}

/** Gives back what the request spent of the limits that a 304 is free of. */
export function refundNotModified(world: World, call: Metered): Metered {
  for (const { meter, counter, cost } of call.claims) {
    if (world.limitPolicies.get(meter.limit)!.freeNotModified) counter.spend(world.now, -cost);
  }
  return meter(world, call, call.claims);
}

/** A fault has answered in place of the backend, so nothing that was reserved has been used. */
export function refundReserved(world: World, call: Metered): Metered {
  if (!hasFinalCost(call)) return call;
  for (const { meter, counter, cost } of call.claims) {
    if (meter.limit.finalCost !== undefined) counter.spend(world.now, -cost);
  }
  return meter(world, call, call.claims);
}

export function hasFinalCost({ claims }: Metered): boolean {
  return claims.some(({ meter }) => meter.limit.finalCost !== undefined);
}

/** Settles the difference to what was charged: now, or when a stream of events has ended. */
export function settle(world: World, call: Metered, reply: Reply): Metered {
  const format = eventFormatOf(reply);
  if (format) {
    const events: unknown[] = [];
    const atEnd = (): void => charge(world, call, reply.status, events);
    reply.body = watchEvents(reply.body, format, ({ data }) => events.push(data), atEnd);
    return call;
  }
  if (isStream(reply.body)) return call;
  charge(world, call, reply.status, tryParseJson(decodeText(reply.body)));
  return meter(world, call, call.claims);
}

function charge(
  world: World,
  { request, entry, claims }: Metered,
  status: number,
  body: unknown,
): void {
  const context = { request: costedRequestOf(request), response: { status, body } };
  for (const {
    meter: { limit },
    counter,
    cost,
  } of claims) {
    const { finalCost } = world.limitPolicies.get(limit)!;
    const final = finalCost && workOutCost(limit.name, entry, () => finalCost(context));
    if (final !== undefined) counter.spend(world.catchUp(), final - cost);
  }
}
