import type { PlainReply } from '../../base/http/http';
import { searchOf } from '../../base/http/reply';
import { parseDuration, SECOND_MS } from '../../base/time/duration';
import type { ScenarioStep } from '../../formats/kinds/scenario';
import type { Strikes } from '../scenario/strikes';
import type { World } from '../world';
import { type Arrived, end, type Ending, type Metered } from './call';

/** The faults that answer in place of the backend, so that the request has no effect. */
export function intercept(
  world: World,
  call: Metered,
  { drop, errors, redirect }: Strikes,
): Ending | undefined {
  if (drop) return end(call, 'dropped');
  if (errors) return end(call, 'injected_error', injectError(world, call, errors));
  if (!redirect) return undefined;

  const { request } = call;
  const location = request.origin + request.path + searchOf(request);
  return end(call, 'redirected', {
    status: redirect.status ?? 307,
    headers: { location },
    body: '',
  });
}

export function injectError(
  world: World,
  { request, phase }: Arrived,
  error: NonNullable<ScenarioStep['errors']>,
): PlainReply {
  world.totals.injectedErrors++;
  const waitMs = parseDuration(error.wait ?? '1s');
  return world.answers.injected(error, request, {
    retryAfter: String(Math.ceil(waitMs / SECOND_MS)),
    retryAfterMs: String(Math.ceil(waitMs)),
    retryAt: new Date(world.now + phase.skewMs + waitMs).toUTCString(),
  });
}
