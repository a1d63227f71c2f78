import { forbidsBody } from '../../base/http/http';
import { parseDuration } from '../../base/time/duration';
import type { Answer } from '../../formats/kinds/common';
import type { BodyPoint } from '../../formats/kinds/scenario';
import type { Call, Interruption } from '../call';
import type { World } from '../world';

export function injectError(world: World, call: Call, error: Answer): Call {
  world.totals.injectedErrors++;
  return call.end('injected_error', world.answers.injected(error, call.request));
}

export function interruptBody(
  call: Call,
  kind: Interruption['kind'],
  point: BodyPoint & { duration?: string },
): void {
  const reply = call.reply!;
  if (reply.body === '' || forbidsBody(reply.status) || call.request.method === 'HEAD') return;

  const size = Buffer.byteLength(reply.body);
  const afterBytes = Math.min(point.afterBytes ?? Math.floor(size / 2), size - 1);
  const resumeAfterMs = point.duration === undefined ? undefined : parseDuration(point.duration);
  call.interruption = { kind, afterBytes, resumeAfterMs };
  call.end(kind === 'cut' ? 'cut' : 'stalled', reply);
  if (call.notes.page && resumeAfterMs === undefined) call.notes.page.received = undefined;
}
