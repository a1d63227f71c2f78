import { isRedirect, redirectsAsGet } from '../base/http/http';
import type { Engine } from '../engine/engine';
import { connectionReset } from '../engine/spoilers/interrupted-body';
import { headersOf, readRequest, respond, type WebRequest } from './web';

const MOST_REDIRECTS = 20;

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export function createFetch(engine: Engine): Fetch {
  return async (input, init) => {
    const isRequest = typeof input === 'object' && 'method' in input;
    const url = urlOf(isRequest ? input.url : input, engine);
    // Building a Request costs more than the whole simulation, so only a body is worth it.
    let request =
      isRequest || (init?.body ?? null) !== null
        ? await readRequest(new Request(input, init), url)
        : withoutBody(url, init);
    const redirect = init?.redirect ?? (isRequest ? input.redirect : 'follow');

    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      checkIsServed(request.url, engine);
      const response = await respond(engine, request);
      if (!response) throw connectionReset('fetch failed');

      const location =
        isRedirect(response.status) && redirect !== 'manual' && response.headers.get('location');
      if (!location) return withUrl(response, request.url.href, hops > 0);
      if (redirect === 'error') break;
      const next = redirectsAsGet(response.status, request.method)
        ? { method: 'GET', body: '', bytes: undefined }
        : {};
      request = { ...request, ...next, url: new URL(location, request.url) };
    }
    throw new TypeError('fetch failed', { cause: new Error('unexpected redirect, or too many') });
  };
}

function urlOf(
  input: string | URL,
  {
    setup: {
      policy: { address },
    },
  }: Engine,
): URL {
  try {
    return new URL(input);
  } catch {
    throw new TypeError(
      `sim.fetch needs a whole URL, starting with sim.baseUrl (${address.origin}${address.prefix})`,
    );
  }
}

function checkIsServed(
  url: URL,
  {
    setup: {
      policy: { address },
    },
  }: Engine,
): void {
  if (url.origin === address.origin || address.foreignUrls.includes(url.origin + url.pathname))
    return;
  throw new TypeError(
    `fetch failed: this simulator answers at ${address.origin}, not at ${url.origin}. ` +
      "Point the client at sim.baseUrl, or pass the client's URL as the baseUrl option.",
  );
}

function withoutBody(
  url: URL,
  { method = 'GET', headers = {}, signal }: RequestInit = {},
): WebRequest {
  const record = Symbol.iterator in headers ? headersOf(new Headers(headers)) : normalized(headers);
  return {
    url,
    method: method.toUpperCase(),
    headers: record,
    body: '',
    signal: signal ?? undefined,
  };
}

function normalized(headers: Record<string, unknown>): Record<string, string> {
  const record: Record<string, string> = {};
  for (const name of Object.keys(headers)) {
    const key = name.toLowerCase();
    const value = String(headers[name]).trim();
    record[key] = Object.hasOwn(record, key) ? `${record[key]}, ${value}` : value;
  }
  return record;
}

/** A constructed Response has no URL, and clients resolve relative links against it. */
function withUrl(response: Response, url: string, isRedirected: boolean): Response {
  if (isRedirected) Object.defineProperty(response, 'redirected', { value: true });
  return Object.defineProperty(response, 'url', { value: url });
}
