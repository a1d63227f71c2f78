import { type ByteStream, type ReplyBody, streamOf } from '../../base/http/body';
import { bytesOf } from '../../base/http/bytes';
import { type EventFormat, eventsOf, formatEvent, parseEvent } from '../../base/http/events';
import type { Duration } from '../../base/time/duration';
import type { ScenarioStep } from '../../formats/kinds/scenario';

/** Waits on the simulator's clock, or for ever. */
export type Pause = (duration: Duration | undefined, signal: AbortSignal) => Promise<void>;

/** Long enough that two pieces do not reach a client as one. */
const BETWEEN_PIECES_MS = 2;

/** A stream of events that goes wrong. It always does so before its last event. */
export function brokenEvents(
  body: ReplyBody,
  format: EventFormat,
  { kind, afterEvents = 1, duration }: NonNullable<ScenarioStep['breakStream']>,
  { pause, error }: { pause: Pause; error: { event?: string; data: unknown } },
): ByteStream {
  return streamOf(async function* (signal) {
    let sent = 0;
    for await (const event of eventsOf(body, format, signal)) {
      if (kind === 'split') {
        for (const piece of piecesOf(event)) {
          yield piece;
          await pause(BETWEEN_PIECES_MS, signal);
        }
        continue;
      }
      if (parseEvent(event, format) && sent++ === afterEvents) {
        if (kind === 'errorEvent')
          yield bytesOf(formatEvent(format === 'sse' ? error : error.data, format));
        if (kind !== 'stall') return;
        await pause(duration, signal);
      }
      yield event;
    }
  });
}

/** Cuts in the middle, inside the first character of several bytes, and before the last line ending. */
function piecesOf(event: Uint8Array): Uint8Array[] {
  const insideCharacter = event.findIndex((byte) => byte >> 6 === 0b10);
  const points = new Set([0, Math.max(0, insideCharacter), event.length >> 1, event.length - 1]);
  const starts = [...points].sort((left, right) => left - right);
  return starts.map((start, index) => event.subarray(start, starts[index + 1]));
}
