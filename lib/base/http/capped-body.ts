import { bytesOf, joinBytes } from './bytes';

/** Reads at most `maxBytes` of a body, and cancels the rest without reading it. */
export async function readCapped(
  body: ReadableStream<Uint8Array>,
  maxBytes: number,
): Promise<{ bytes: Uint8Array; truncated: boolean }> {
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (size <= maxBytes) {
    const { done, value } = await reader.read();
    if (done) return { bytes: joinBytes(chunks), truncated: false };
    chunks.push(bytesOf(value));
    size += value.length;
  }
  // Not awaited: the cancel of a cloned body resolves only once its twin is cancelled too.
  reader.cancel().catch(() => undefined);
  return { bytes: joinBytes(chunks).subarray(0, maxBytes), truncated: true };
}
