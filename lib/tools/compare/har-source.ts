import { unescape } from 'node:querystring';
import { withoutTrailingSlash } from '../../base/http/path-template';
import { tryParseTree } from '../../base/json/json-tree';
import { type Problem, throwProblems } from '../../formats/problems';
import { parseHttpUrl } from '../../formats/url-template';
import { readJsonFile } from '../../node/files/json-file';
import { kindOfWhole, looksLikeId } from '../record/anonymizer/patterns';
import { HarCredentials, type NamedValue, pairsOf } from './har-credentials';
import { type Focus, observe } from './observation';
import { oneForEachEndpoint, type Source, type SourceEndpoint } from './source';

interface HarEntry {
  request: {
    method: string;
    url: string;
    headers?: NamedValue[];
    cookies?: NamedValue[];
    postData?: { text?: string };
  };
  response: {
    status: number;
    headers?: NamedValue[];
    content?: { mimeType?: string; text?: string; encoding?: string };
  };
}

interface Exchange {
  method: string;
  url: URL;
  path: string;
  vars: Record<string, string>;
  status: number;
  headers: NamedValue[];
  body: string | undefined;
  responseHeaders: NamedValue[];
  responseBody: string | undefined;
  isApiCall: boolean;
}

/** Only headers that choose a representation are sent again. Any other could identify the user. */
const REPLAYED_HEADER = /^(accept|accept-language|content-type|[\w-]*version)$/;

const FOCUS: Focus = {
  isComparedHeader: (name) => /rate-?limit|quota|^retry-after$/.test(name),
  dataKeys: new Set(),
};

/** The API calls in a HAR file: those answered with JSON, from one origin. */
export function readHarSource(file: string, target: string): Source {
  const exchanges = readExchanges(file);
  const credentials = new HarCredentials();
  for (const { url, headers, body, responseHeaders, responseBody } of exchanges) {
    const inUrl = [
      ...pairsOf(url.searchParams),
      // As in `/cart;jsessionid=…`.
      ...pairsOf(new URLSearchParams(url.pathname.replace(/[;/]/g, '&'))),
      { name: 'password', value: unescape(url.password) },
    ];
    credentials.learn([...headers, ...inUrl], body);
    credentials.learn(responseHeaders, responseBody);
  }

  const calls = exchanges.filter(({ isApiCall }) => isApiCall);
  const origins = [...new Set(calls.map(({ url }) => url.origin))];
  const callsTo = (origin: string): Exchange[] => calls.filter(({ url }) => url.origin === origin);
  origins.sort((left, right) => callsTo(right).length - callsTo(left).length);
  const origin = origins.find((one) => one === new URL(target).origin) ?? origins[0] ?? '';

  const sendable = callsTo(origin).filter(({ url }) => !credentials.isIn(url.pathname));
  const notes = origins
    .filter((other) => other !== origin)
    .map((other) => `left out the requests to ${other}`);
  if (sendable.length < callsTo(origin).length)
    notes.push('left out requests that have a credential in their path');

  const endpoints = oneForEachEndpoint(sendable).map((exchange) =>
    endpointOf(exchange, credentials),
  );
  return { endpoints, focus: FOCUS, prefixFor, notes };
}

/** A HAR's paths are whole, so a base path in the target's URL must not be added twice. */
function prefixFor(target: string, path: string): string {
  const { origin, pathname } = new URL(target);
  const basePath = withoutTrailingSlash(pathname);
  return `${path}/`.startsWith(`${basePath}/`) ? origin : origin + basePath;
}

function readExchanges(file: string): Exchange[] {
  const problems: Problem[] = [];
  const har = readJsonFile(file, problems);
  const entries = (har?.value as { log?: { entries?: HarEntry[] } } | null | undefined)?.log
    ?.entries;
  if (!Array.isArray(entries))
    har?.place.report('this is not a HAR file: it has no log.entries list');

  const exchanges: Exchange[] = [];
  har?.place.at('log', 'entries').each(entries, (entry, place) => {
    try {
      const url = parseHttpUrl(entry.request.url.trim());
      if (url) exchanges.push(exchangeOf(entry, url));
    } catch {
      place.report(
        'an entry needs a request with a method and a url, and a response with a status',
      );
    }
  });
  throwProblems(problems);
  return exchanges;
}

function exchangeOf({ request, response }: HarEntry, url: URL): Exchange {
  const lowerCased = (headers: NamedValue[] = []): NamedValue[] =>
    headers.map(({ name, value }) => ({ name: name.toLowerCase(), value: String(value) }));
  const { text, encoding, mimeType = '' } = response.content ?? {};
  const responseBody =
    text && encoding === 'base64' ? new TextDecoder().decode(Buffer.from(text, 'base64')) : text;
  const { status } = response;
  if (typeof status !== 'number') throw new TypeError('no status');
  return {
    method: request.method.toUpperCase(),
    url,
    ...templateOf(url.pathname),
    status,
    headers: [
      ...lowerCased(request.headers),
      ...lowerCased(request.cookies).map(({ value }) => ({ name: 'cookie', value })),
    ],
    body: request.postData?.text,
    responseHeaders: lowerCased(response.headers),
    responseBody,
    // A blocked request has status 0, and a 304 says nothing of the body.
    isApiCall:
      status >= 200 &&
      status !== 304 &&
      (/json/.test(mimeType) || (status === 204 && request.method !== 'OPTIONS')),
  };
}

/** `/users/17/posts` becomes `/users/{usersId}/posts`, so that one request stands for all of its kind. */
function templateOf(pathname: string): { path: string; vars: Record<string, string> } {
  const vars: Record<string, string> = {};
  const segments = pathname.split('/').map((segment, index, all) => {
    const value = unescape(segment);
    const kind = kindOfWhole(value);
    if (!/^\d+$/.test(value) && !looksLikeId(value) && (!kind || kind === 'hostname'))
      return segment;
    const before = all[index - 1]!;
    const noun = /^[A-Za-z][A-Za-z_-]*$/.test(before) ? before.replaceAll('-', '_') : 'path';
    const name = Object.hasOwn(vars, `${noun}Id`) ? `${noun}Id${index}` : `${noun}Id`;
    vars[name] = value;
    return `{${name}}`;
  });
  return { path: segments.join('/'), vars };
}

function endpointOf(exchange: Exchange, credentials: HarCredentials): SourceEndpoint {
  const { method, path, vars, url, status, body, responseBody } = exchange;
  const recordOf = (pairs: NamedValue[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  const headers = recordOf(
    exchange.headers.filter(
      (header) => REPLAYED_HEADER.test(header.name) && credentials.isSafe(header),
    ),
  );
  return {
    method,
    path,
    vars,
    query: [...url.searchParams].filter(([name, value]) => credentials.isSafe({ name, value })),
    headers,
    body:
      body && method !== 'GET' ? credentials.cleanBody(body, headers['content-type']) : undefined,
    observed: observe(
      status,
      recordOf(exchange.responseHeaders),
      responseBody ? tryParseTree(responseBody) : undefined,
      FOCUS,
    ),
  };
}
