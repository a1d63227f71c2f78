/** Reads at most `maxBytes` of a body, and cancels the rest without reading it. */
export async function readCapped(
  body: ReadableStream<Uint8Array>,
  maxBytes: number,
): Promise<{ bytes: Buffer; truncated: boolean }> {
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (size <= maxBytes) {
    const { done, value } = await reader.read();
    if (done) return { bytes: Buffer.concat(chunks), truncated: false };
    chunks.push(value);
    size += value.length;
  }
  // Not awaited: the cancel of a cloned body resolves only once its twin is cancelled too.
  reader.cancel().catch(() => undefined);
  return { bytes: Buffer.concat(chunks, maxBytes), truncated: true };
}
