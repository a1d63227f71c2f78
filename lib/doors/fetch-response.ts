// From the engine's reply to the Response that fetch would give for it.
import { type ByteStream, chunksOf, isStream, type ReplyBody, streamOf } from '../base/http/body';
import { bytesOf } from '../base/http/bytes';
import { forbidsBody } from '../base/http/http';
import { headerOf, type Reply } from '../base/http/reply';
import type { Engine } from '../engine/engine';
import { toResponse, type WebRequest } from './web';

const encoder = new TextEncoder();
const scratch = new Uint8Array(65_536);

const TYPE = { value: 'basic' };
const REDIRECTED = { value: true };
const CLONE = {
  value(this: Response): Response {
    const copy = (Object.getPrototypeOf(this) as Response).clone.call(this);
    return asFetched(copy, this.url, this.redirected);
  },
  // Clients and spies assign to the methods of a response.
  writable: true,
  configurable: true,
};

export function fetchedResponse(
  engine: Engine,
  reply: Reply,
  request: WebRequest,
  isRedirected: boolean,
): Response {
  stateSize(reply, request.method);
  reply.body = unpacked(reply);

  let response: Response;
  if (request.signal && !isStream(reply.body) && reply.body.length > 0) {
    reply.body = unlessAbortedFirst(reply.body, request);
    response = toResponse(engine, reply, { ...request, signal: undefined });
  } else {
    response = toResponse(engine, reply, request);
  }
  const { href } = request.url;
  const fragment = href.indexOf('#');
  return asFetched(response, fragment === -1 ? href : href.slice(0, fragment), isRedirected);
}

function stateSize({ status, headers, body }: Reply, method: string): void {
  if (isStream(body) || forbidsBody(status)) return;
  // A backend's answer to HEAD states the size of a body that it does not have.
  if (method === 'HEAD' && body.length === 0 && 'content-length' in headers) return;
  headers['content-length'] = String(sizeOf(body));
}

/** Encoding into a buffer that is at hand takes a quarter of the time of allocating one. */
function sizeOf(body: string | Uint8Array): number {
  if (typeof body !== 'string') return body.length;
  const { read, written } = encoder.encodeInto(body, scratch);
  return read === body.length ? written : bytesOf(body).length;
}

/** A backend may have compressed its answer. Text never is, whatever a fixture's headers say. */
function unpacked(reply: Reply): ReplyBody {
  const { body } = reply;
  const coding = typeof body === 'string' ? undefined : headerOf(reply, 'content-encoding');
  const format = /^(?:x-)?(gzip|deflate)$/.exec(coding?.toLowerCase() ?? '')?.[1];
  if (format === undefined) return body;
  const packed = streamOf((signal) => chunksOf(body, signal));
  return packed.pipeThrough(new DecompressionStream(format as 'gzip' | 'deflate')) as ByteStream;
}

/** An abort also fails a body that has arrived and is still unread. This needs no listener. */
function unlessAbortedFirst(body: string | Uint8Array, request: WebRequest): ByteStream {
  return new ReadableStream({
    type: 'bytes',
    pull(stream) {
      request.signal?.throwIfAborted();
      // A copy, since the stream takes the buffer away from its owner.
      stream.enqueue(typeof body === 'string' ? bytesOf(body) : new Uint8Array(body));
      stream.close();
    },
  });
}

/** A constructed Response has no URL, and clients resolve relative links against it. */
function asFetched(response: Response, url: string, isRedirected: boolean): Response {
  Object.defineProperty(response, 'url', { value: url });
  Object.defineProperty(response, 'type', TYPE);
  Object.defineProperty(response, 'clone', CLONE);
  return isRedirected ? Object.defineProperty(response, 'redirected', REDIRECTED) : response;
}
