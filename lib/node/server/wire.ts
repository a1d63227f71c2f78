// Between node:http's messages and the core's plain requests and replies.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { forbidsBody, type PlainReply, type PlainRequest } from '../../base/http/http';

const HOST = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;
/** A target that the URL parser, a tenth of a request's cost, would leave as it is. */
const PLAIN_TARGET = /^(\/[\w/~-]*)(\?[^#]*)?$/;

/** Undefined for a target that is no URL. */
export function plainRequestOf(
  { method = 'GET', url = '/', headers }: IncomingMessage,
  body: string,
  ownUrl: string,
): PlainRequest | undefined {
  // Links must lead back here by the name that the client used.
  const origin = HOST.test(headers.host ?? '') ? `http://${headers.host}` : ownUrl;
  const target = splitTarget(url, origin);
  if (!target) return undefined;
  const { path, query } = target;
  return { method, origin, path, query, headers: headers as PlainRequest['headers'], body };
}

function splitTarget(
  target: string,
  origin: string,
): Pick<PlainRequest, 'path' | 'query'> | undefined {
  const plain = PLAIN_TARGET.exec(target);
  if (plain) return { path: plain[1]!, query: new URLSearchParams(plain[2]) };
  const text = target.startsWith('/') ? origin + target : target;
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  return { path: url.pathname, query: url.searchParams };
}

export function send(response: ServerResponse, { status, headers, body }: PlainReply): void {
  const size = Buffer.byteLength(body);
  if (!forbidsBody(status)) headers['content-length'] = String(size);
  response.writeHead(status, headers);
  // ASCII is the same in both, and Latin-1 is written with a plain copy.
  response.end(body, size === body.length ? 'latin1' : 'utf8');
}
