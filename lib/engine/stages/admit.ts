import type { PlainReply } from '../../base/http/http';
import { SECOND_MS } from '../../base/time/duration';
import { type Claim, longestWait, spend } from '../budget/budget';
import type { Call } from '../call';
import type { World } from '../world';

/** Spends from every limit that applies, or from none and gives the refusal. */
export function admit(world: World, call: Call): PlainReply | undefined {
  const { now } = call;
  exhaustLimits(world, call);
  call.claims = world.budget.claim(call.target!, call.requester!, now);

  const refusing = longestWait(call.claims);
  if (!refusing) spend(call.claims, now);
  readLimits(world, call);
  return refusing && refuse(world, call, refusing);
}

/** Gives back what the request spent of the limits that a 304 is free of. */
export function refundNotModified(world: World, call: Call): void {
  const { limits = {} } = world.setup.contents.simulation.spec;
  for (const { meter, counter, cost } of call.claims) {
    if (limits[meter.limit.name]?.freeNotModified) counter.spend(call.now, -cost);
  }
  readLimits(world, call);
}

function exhaustLimits({ budget }: World, { phase, target, requester, now }: Call): void {
  for (const fault of phase.faults.exhaust) {
    if (!fault.strikes(target!)) continue;
    const claim = budget
      .claim(target!, requester!, now)
      .find(({ meter }) => meter.limit.name === fault.action.limit);
    claim?.counter.spend(now, claim.counter.read(now).remaining);
  }
}

function readLimits(world: World, call: Call): void {
  call.limitHeaders = world.limitHeaders.headersFor(call);
  const counters = [];
  for (const { meter, scope, counter, cost, waitMs } of call.claims) {
    if (cost === 0) continue;
    const { name, kind } = meter.limit;
    const quotaLeft = kind === 'quota' ? counter.read(call.now).remaining : undefined;
    counters.push({ limit: name, scope, refused: waitMs > 0, quotaLeft });
  }
  call.counters = counters;
}

function refuse(world: World, call: Call, { meter: { limit }, waitMs }: Claim): PlainReply {
  const { answers, rules } = world;
  const refusal = answers.refusalOf(
    world.setup.contents.simulation.spec.limits?.[limit.name]?.refusal,
  );
  const seconds = Math.max(1, Math.ceil(waitMs / SECOND_MS));
  const reply = answers.refusal(refusal, call.request, {
    limit: limit.name,
    retryAfter: String(seconds),
  });
  world.totals.refusedBy[limit.kind]++;
  call.entry.limit = limit.name;

  if (refusal.retryAfter === 'date') {
    const allowedAt = Math.ceil((call.serverNow + waitMs) / SECOND_MS) * SECOND_MS;
    reply.headers[rules.retryAfterHeader] ??= new Date(allowedAt).toUTCString();
  } else if (refusal.retryAfter !== 'none') {
    reply.headers[rules.retryAfterHeader] ??= String(seconds);
  }

  const resetHeader = world.limitHeaders.resetHeaderOf(limit.name);
  if (resetHeader !== undefined) {
    call.notes.announced = { waitMs, header: `${resetHeader}: ${call.limitHeaders![resetHeader]}` };
  }
  return reply;
}
