import { holdSlots } from './budget/budget';
import type { Call } from './call';
import { readPageRequest } from './pagination/page-request';
import { firstToStrike } from './scenario/request-fault';
import { admit } from './stages/admit';
import { authenticate, grant } from './stages/authenticate';
import { injectError, interruptBody } from './stages/inject';
import { serve } from './stages/serve';
import type { World } from './world';

/**
 * The one request path, which every door wraps. It leaves the reply, or none for a dropped
 * connection, on the call. It returns a promise only when there is latency to wait out.
 */
export function handle(
  world: World,
  call: Call,
  signal: AbortSignal | undefined,
): Call | Promise<Call> {
  const { request, phase, entry } = call;
  if (phase.outage) return call.end('dropped');

  const match = world.router.match(request.method, request.path);
  if (!match) return call.end('not_found', world.answers.failure('notFound', request));
  const { target } = match;
  target.requests++;
  call.target = target;
  entry.route = target.path;
  entry.vars = match.vars;
  entry.auth = target.auth?.purpose;

  if (firstToStrike(phase.faults.tokenExpiry, target)) world.accessTokens.expireAll();
  const unauthorized = authenticate(world, call);
  if (unauthorized) return call.end('auth_failed', unauthorized);
  call.asked = target.route?.pager && readPageRequest(target.route.pager.style, request);

  const refusal = admit(world, call);
  if (refusal) return call.end('rate_limited', refusal);

  let latencyMs = 0;
  for (const latency of phase.latencies) latencyMs += latency.nextMs(target);
  return latencyMs === 0 ? answer(world, call) : answerLater(world, call, latencyMs, signal);
}

async function answerLater(
  world: World,
  call: Call,
  latencyMs: number,
  signal?: AbortSignal,
): Promise<Call> {
  const freeSlots = holdSlots(call.claims, call.now + latencyMs);
  try {
    await world.setup.clock.sleep(latencyMs, signal);
  } catch {
    call.now = world.catchUp();
    return call.end('aborted');
  } finally {
    freeSlots();
  }
  call.now = world.catchUp();
  return answer(world, call);
}

function answer(world: World, call: Call): Call {
  const target = call.target!;
  const { faults } = call.phase;
  // Every fault draws for every request that gets this far, so that one never shifts another.
  const drop = firstToStrike(faults.drop, target);
  const error = firstToStrike(faults.errors, target);
  const oddity = firstToStrike(faults.oddPage, target)?.kind;
  const cut = firstToStrike(faults.cutBody, target);
  const stall = firstToStrike(faults.stallBody, target);

  if (drop) return call.end('dropped');
  if (error) return injectError(world, call, error);
  if (target.auth) grant(world, call, target.auth);
  else serve(world, call, target.route!, oddity);

  if (cut) interruptBody(call, 'cut', cut);
  else if (stall) interruptBody(call, 'stall', stall);
  return call;
}
