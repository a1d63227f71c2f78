import { type ByteStream, chunksOf, streamOf } from './body';

/** About what a connection takes from a server while its client reads nothing. */
const BUFFER_BYTES = 65_536;

/**
 * The same chunks, taken from the source as a socket would, whether or not anyone reads them yet.
 * `atEnd` is called when the source has ended or failed, the reader cancels, or the signal aborts.
 */
export function readAhead(
  source: ByteStream,
  signal: AbortSignal | undefined,
  atEnd: () => void,
): ByteStream {
  const leaving = new AbortController();
  const chunks = chunksOf(source, leaving.signal);
  // Kept aside, since an error would empty the buffer.
  let failure: { error: unknown } | undefined;

  function stop(): void {
    signal?.removeEventListener('abort', stop);
    leaving.abort(signal?.reason);
    atEnd();
  }

  const buffer = new ReadableStream<Uint8Array>(
    {
      async pull(stream) {
        try {
          const { done, value } = await chunks.next();
          if (!done) return stream.enqueue(value);
        } catch (error) {
          failure = { error };
        }
        stop();
        stream.close();
      },
      cancel: stop,
    },
    { highWaterMark: BUFFER_BYTES, size: (chunk) => chunk.length },
  );
  signal?.addEventListener('abort', stop);

  return streamOf(async function* (cancelled) {
    yield* chunksOf(buffer, cancelled);
    if (failure) throw failure.error;
  });
}
