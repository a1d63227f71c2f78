import { chunksOf, isStream, streamOf } from '../../base/http/body';
import { bytesOf } from '../../base/http/bytes';
import type { Reply } from '../../base/http/reply';
import { letOthersRun } from '../../base/time/real-time';
import type { BodyPoint } from '../../formats/kinds/scenario';

/** What Node's fetch rejects with when the server closes the connection. */
export function connectionReset(message: string): TypeError {
  const cause = Object.assign(new Error('the simulator closed the connection'), {
    code: 'ECONNRESET',
  });
  return new TypeError(message, { cause });
}

export async function cutConnection(): Promise<never> {
  // An error empties a stream's queue, so let every reader take the first part before it.
  await letOthersRun();
  throw connectionReset('terminated');
}

/** Sends the body up to a point, and the rest once `interrupt` has resolved, if it ever does. */
export function interruptBody(
  reply: Reply,
  { afterBytes }: BodyPoint,
  interrupt: (signal: AbortSignal) => Promise<void>,
): void {
  const body = isStream(reply.body) ? reply.body : bytesOf(reply.body);
  if (!isStream(body)) reply.headers['content-length'] = String(body.length);
  const size = Number(reply.headers['content-length'] ?? Infinity);

  reply.body = streamOf(async function* (signal) {
    let point: number | undefined;
    let sent = 0;
    for await (const chunk of chunksOf(body, signal)) {
      // Of a stream whose size is not known, half of the first chunk is sure to be less than all.
      point ??= Math.min(
        afterBytes ?? Math.floor((size === Infinity ? chunk.length : size) / 2),
        size - 1,
      );
      const head = point - sent;
      sent += chunk.length;
      if (head < 0 || head >= chunk.length) {
        yield chunk;
        continue;
      }
      if (head > 0) yield chunk.subarray(0, head);
      await interrupt(signal);
      yield chunk.subarray(head);
    }
    if (sent <= (point ?? 0)) await interrupt(signal);
  });
}
