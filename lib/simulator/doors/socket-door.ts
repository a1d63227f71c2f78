import { setMaxListeners } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { BOUNDS } from '../../core/bounds';
import { messageOf } from '../../core/errors';
import { forbidsBody, jsonReply, type PlainReply, type PlainRequest } from '../../core/http';
import { realElapsedMs } from '../../core/real-time';
import { type FakeClock, SteppedClock } from '../../fake-clock/fake-clock';
import type { Interruption } from '../call';
import { type Core, type Delivery, tooLarge } from '../core';

interface Connection {
  id: number;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
}

const HOST = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;
/** A target that the URL parser, a tenth of a request's cost, would leave as it is. */
const PLAIN_TARGET = /^(\/[\w/~-]*)(\?[^#]*)?$/;

/** Carries node:http requests to the core, and its replies back. */
export class SocketDoor {
  private readonly connections = new WeakMap<Socket, Connection>();
  private connectionCount = 0;

  constructor(
    private readonly core: Core,
    private readonly ownUrl: string,
    private readonly controlledClock: FakeClock | undefined,
  ) {}

  accept(message: IncomingMessage, response: ServerResponse): void {
    const { headers } = message;
    if (headers['content-length'] === undefined && headers['transfer-encoding'] === undefined) {
      return this.answer(message, response, '');
    }
    const chunks: Buffer[] = [];
    let size = 0;
    message.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= BOUNDS.requestBodyBytes) chunks.push(chunk);
      else if (!response.headersSent) send(response, tooLarge().reply!);
    });
    message.on('end', () => {
      if (!response.headersSent) this.answer(message, response, Buffer.concat(chunks).toString());
    });
  }

  private answer(message: IncomingMessage, response: ServerResponse, body: string): void {
    const request = this.plainRequestOf(message, body);
    if (!request)
      return send(
        response,
        jsonReply(400, { error: 'bad_request', message: 'The URL is malformed.' }),
      );

    const connection = this.connectionOf(message.socket);
    const arrivedAtMs = this.wireTime();
    const deliver = (delivery: Delivery, answeredAtMs: number): void => {
      delivery.delivered({ connection: connection.id, arrivedAtMs, answeredAtMs });
      const { reply, interruption } = delivery;
      if (!reply) message.socket.destroy();
      else if (interruption)
        this.sendInterrupted(response, reply, interruption, request, connection);
      else send(response, reply);
    };

    try {
      const delivery = this.core.receive(request, connection.signal, this.controlledClock);
      if ('reply' in delivery) deliver(delivery, arrivedAtMs);
      else
        delivery
          .then((late) => deliver(late, this.wireTime()))
          .catch((error) => fail(response, error));
    } catch (error) {
      fail(response, error);
    }
  }

  private plainRequestOf(
    { method, url: target = '/', headers }: IncomingMessage,
    body: string,
  ): PlainRequest | undefined {
    // Links must lead back here by the name that the client used.
    const origin =
      headers.host !== undefined && HOST.test(headers.host)
        ? `http://${headers.host}`
        : this.ownUrl;
    const parts = splitTarget(target, origin);
    if (!parts) return undefined;
    const { path, query } = parts;
    return {
      method: method!,
      origin,
      path,
      query,
      headers: headers as PlainRequest['headers'],
      body,
    };
  }

  private sendInterrupted(
    response: ServerResponse,
    reply: PlainReply,
    interruption: Interruption,
    request: PlainRequest,
    { signal }: Connection,
  ): void {
    const bytes = Buffer.from(reply.body);
    response.writeHead(reply.status, { ...reply.headers, 'content-length': bytes.length });
    response.flushHeaders();
    response.write(bytes.subarray(0, interruption.afterBytes), () => {
      if (interruption.kind === 'cut') return void response.destroy();
      this.core.stall(interruption, request, signal).then(
        () => response.end(bytes.subarray(interruption.afterBytes)),
        () => response.destroy(),
      );
    });
  }

  private connectionOf(socket: Socket): Connection {
    let connection = this.connections.get(socket);
    if (!connection) {
      const controller = new AbortController();
      // A client may pipeline any number of requests, and each one that waits listens.
      setMaxListeners(0, controller.signal);
      socket.once('close', () => controller.abort());
      connection = { id: ++this.connectionCount, signal: controller.signal };
      this.connections.set(socket, connection);
    }
    return connection;
  }

  /** Requests spend real time on the wire, and a client may also sleep on the fake clock. */
  private wireTime(): number {
    const { clock } = this.core.setup;
    return realElapsedMs() + (clock instanceof SteppedClock ? clock.now() : 0);
  }
}

function splitTarget(
  target: string,
  origin: string,
): Pick<PlainRequest, 'path' | 'query'> | undefined {
  const [, path, search] = PLAIN_TARGET.exec(target) ?? [];
  if (path !== undefined) return { path, query: new URLSearchParams(search) };
  const text = target.startsWith('/') ? origin + target : target;
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  return { path: url.pathname, query: url.searchParams };
}

function send(response: ServerResponse, { status, headers, body }: PlainReply): void {
  if (!forbidsBody(status)) headers['content-length'] = String(Buffer.byteLength(body));
  response.writeHead(status, headers);
  response.end(body);
}

/** The request ceiling, or an error in a plugin or a hook: the client is told, and the server lives on. */
function fail(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.destroy();
  else send(response, jsonReply(500, { error: 'simulator_stopped', message: messageOf(error) }));
}
