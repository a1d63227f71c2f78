// What `sim.fetch` and the MSW handlers share: a web Request in, a web Response out.
import { STATUS_CODES } from 'node:http';
import { BOUNDS } from '../base/bounds';
import { readCapped } from '../base/http/capped-body';
import { forbidsBody, type PlainReply, type PlainRequest } from '../base/http/http';
import { nextTurn } from '../base/time/real-time';
import type { Interruption } from '../engine/call';
import { type Core, type Delivery, tooLarge } from '../engine/core';

export interface WebRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  /** Undefined when it is past the limit. */
  body: string | undefined;
  signal: AbortSignal | undefined;
  /** Kept for as long as the answer takes, since its signal stops working once it is collected. */
  source?: Request;
}

export function headersOf(headers: Headers): Record<string, string> {
  const record: Record<string, string> = {};
  for (const [name, value] of headers) record[name] = value;
  return record;
}

export async function readRequest(
  request: Request,
  url = new URL(request.url),
): Promise<WebRequest> {
  const { method, signal } = request;
  const read = request.body && (await readCapped(request.body, BOUNDS.requestBodyBytes));
  const body = read?.truncated ? undefined : (read?.bytes.toString() ?? '');
  return { url, method, headers: headersOf(request.headers), body, signal, source: request };
}

export function connectionReset(message: string): TypeError {
  const cause = Object.assign(new Error('the simulator closed the connection'), {
    code: 'ECONNRESET',
  });
  return new TypeError(message, { cause });
}

/** Resolves to undefined for a dropped connection, and rejects as fetch does when the signal aborts. */
export async function respond(core: Core, web: WebRequest): Promise<Response | undefined> {
  const { url, method, headers, body, signal } = web;
  signal?.throwIfAborted();
  const request = {
    method,
    origin: url.origin,
    path: url.pathname,
    query: url.searchParams,
    headers,
    body: body ?? '',
  };
  const delivery = await (body === undefined ? tooLarge() : core.receive(request, signal));

  // Bad news takes a real turn. Requests that the client has already started arrive meanwhile, and
  // are known to be innocent; and a client that retries in a tight loop cannot freeze the process.
  if (!delivery.isRoutine) await letOthersArrive(core);
  delivery.delivered();
  signal?.throwIfAborted();
  return delivery.reply && toResponse(core, request, delivery, web);
}

/**
 * A test runner that advances its fake timers waits for no real turn, and would be past a client's
 * next timer before that is set. Under one, only every hundredth request takes a real turn.
 */
async function letOthersArrive({ world }: Core): Promise<void> {
  if (!('clock' in setTimeout) || world.totals.requests % 100 === 0) return nextTurn();
  for (let tick = 0; tick < 100; tick++) await Promise.resolve();
}

function toResponse(
  core: Core,
  request: PlainRequest,
  delivery: Delivery,
  web: WebRequest,
): Response {
  const reply = delivery.reply!;
  const { status, headers } = reply;
  const init = { status, statusText: STATUS_CODES[status], headers };
  if (request.method === 'HEAD' || forbidsBody(status)) return new Response(null, init);
  if (!delivery.interruption) return new Response(reply.body, init);
  return new Response(interruptedBody(core, request, reply, delivery.interruption, web), init);
}

function interruptedBody(
  core: Core,
  request: PlainRequest,
  reply: PlainReply,
  interruption: Interruption,
  web: WebRequest,
): ReadableStream<Uint8Array> {
  const bytes = new TextEncoder().encode(reply.body);
  reply.headers['content-length'] = String(bytes.length);
  const cancellation = new AbortController();
  const stop = AbortSignal.any([cancellation.signal, ...(web.signal ? [web.signal] : [])]);

  return new ReadableStream({
    start: (stream) => stream.enqueue(bytes.subarray(0, interruption.afterBytes)),
    async pull(stream) {
      if (interruption.kind === 'cut') {
        // An error empties the stream's queue, so let every reader take the first part before it.
        await nextTurn();
        throw connectionReset('terminated');
      }
      core.stalled.add(web);
      await core.stall(interruption, request, stop).finally(() => core.stalled.delete(web));
      stream.enqueue(bytes.subarray(interruption.afterBytes));
      stream.close();
    },
    cancel: () => cancellation.abort(),
  });
}
