import { isBuiltIn } from '../json/built-ins';
import { bytesOf, joinBytes } from './bytes';

export type ByteStream = ReadableStream<Uint8Array>;

/** Text, bytes, or bytes that are still to come. */
export type ReplyBody = string | Uint8Array | ByteStream;

export function isStream(body: unknown): body is ByteStream {
  return typeof body === 'object' && typeof (body as ByteStream | null)?.getReader === 'function';
}

/** A stream or a generator, which can be read only once. */
export function isSource(value: object): boolean {
  return isStream(value) || Symbol.asyncIterator in value || isBuiltIn(value, 'Generator');
}

/** Bytes, or what gives them, as a Blob and a Response do. */
export function holdsBytes(value: Record<string, unknown>): boolean {
  return (
    typeof value.arrayBuffer === 'function' ||
    ArrayBuffer.isView(value) ||
    isBuiltIn(value, 'ArrayBuffer')
  );
}

/** A stream that runs `produce` as it is read. The signal aborts when the reader gives up. */
export function streamOf(
  produce: (signal: AbortSignal) => AsyncGenerator<Uint8Array, void>,
): ByteStream {
  const cancellation = new AbortController();
  const chunks = produce(cancellation.signal);
  let hasBegun = false;
  return new ReadableStream(
    {
      async pull(stream) {
        hasBegun = true;
        const { done, value } = await chunks.next();
        if (done) stream.close();
        else stream.enqueue(value);
      },
      cancel(reason) {
        cancellation.abort(reason);
        // A generator that has not begun would skip its clean-up, and leave its source open.
        if (!hasBegun) chunks.next().catch(() => undefined);
        // Not awaited: a generator that is waiting for something else would hold the reader up.
        chunks.return().catch(() => undefined);
      },
    },
    { highWaterMark: 0 },
  );
}

/** The chunks of any body. A stream is cancelled when the signal aborts, or the loop is left. */
export async function* chunksOf(
  body: ReplyBody,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array, void> {
  if (!isStream(body)) {
    yield bytesOf(body);
    return;
  }
  const reader = body.getReader();
  const cancel = (): void => void reader.cancel(signal?.reason).catch(() => undefined);
  signal?.addEventListener('abort', cancel);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const { done, value } = await reader.read();
      signal?.throwIfAborted();
      if (done) return;
      yield bytesOf(value);
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}

export async function readWhole(body: ReplyBody, signal?: AbortSignal): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of chunksOf(body, signal)) chunks.push(chunk);
  return joinBytes(chunks);
}

/** Lets whatever feeds a body know that nobody will read it. */
export function discard(body: ReplyBody): void {
  if (isStream(body)) body.cancel().catch(() => undefined);
}
