import { splitPath, valueAt } from '../json/field-path';
import { isRecord, stringifyJson, tryParseJson } from '../json/json';
import { bytesOf } from './bytes';

/** A request as the simulator sees it, whichever door it came through. */
export interface PlainRequest {
  /** In upper case. */
  method: string;
  origin: string;
  /** Still percent-encoded. */
  path: string;
  query: URLSearchParams;
  /** By lower-case name. */
  headers: Readonly<Record<string, string | undefined>>;
  body: string;
}

/** An answer as the simulator gives it. Header names are in lower case. */
export interface PlainReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export const JSON_TYPE = 'application/json; charset=utf-8';
export const FORM_TYPE = 'application/x-www-form-urlencoded';

export function jsonReply(status: number, body: unknown): PlainReply {
  return { status, headers: { 'content-type': JSON_TYPE }, body: stringifyJson(body) };
}

export function lowerCaseNames(
  headers: Readonly<Record<string, string | number>> = {},
): Record<string, string> {
  const entries = Object.entries(headers);
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), String(value)]));
}

export function forbidsBody(status: number): boolean {
  return status === 204 || status === 205 || status === 304;
}

export function isRedirect(status: number): boolean {
  return [301, 302, 303, 307, 308].includes(status);
}

/** Whether a client that follows this redirect goes on with a GET and no body. */
export function redirectsAsGet(status: number, method: string): boolean {
  return status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
}

/** The value of a JSON body, else the fields of a form. `curl -d` labels both as a form. */
export function parseBody({ body, headers }: PlainRequest): unknown {
  const json = tryParseJson(body);
  if (json !== undefined) return json;
  const isForm = headers['content-type']?.toLowerCase().startsWith(FORM_TYPE);
  return isForm ? firstValues(new URLSearchParams(body)) : undefined;
}

/** The text and numbers at the top of a JSON or form body, read like a query. */
export function bodyParameters(request: PlainRequest): URLSearchParams {
  const parameters = new URLSearchParams();
  const body = parseBody(request);
  for (const [name, value] of Object.entries(isRecord(body) ? body : {})) {
    if (value === null) continue;
    parameters.set(name, typeof value === 'string' ? value : stringifyJson(value));
  }
  return parameters;
}

export function firstValues(parameters: URLSearchParams): Record<string, string> {
  const values = Object.create(null) as Record<string, string>;
  for (const [name, value] of parameters) values[name] ??= value;
  return values;
}

/** The `name=value` pairs of a Cookie header. */
export function parseCookies(header = ''): Map<string, string> {
  const pairs = header.split(';').map((pair) => /^([^=]+)=(.*)$/.exec(pair.trim()));
  return new Map(pairs.filter((pair) => pair !== null).map((pair) => [pair[1]!, pair[2]!]));
}

export function basicAuthorization(username: string, password: string): string {
  return `Basic ${btoa(String.fromCharCode(...bytesOf(`${username}:${password}`)))}`;
}

const HTTP_DATE = /^[A-Z][a-z]{2,8}, \d{2}[ -][A-Z][a-z]{2}[ -]\d{2,4} \d{2}:\d{2}:\d{2} GMT$/;

/** The wait that a Retry-After header asks for, or undefined if it is neither seconds nor a date. */
export function parseRetryAfter(value: string | undefined, now: number): number | undefined {
  const text = value?.trim() ?? '';
  if (/^\d+$/.test(text)) return Number(text) * 1000;
  // Date.parse alone would find a date in "-1" and in "soon 5".
  const date = HTTP_DATE.test(text) ? Date.parse(text) : NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}

/** A reset header holds seconds to wait or a Unix time, and no wait is a billion seconds long. */
export function isEpochSeconds(reset: number): boolean {
  return reset >= 1e9;
}

/** A field of a JSON or form body, by its name or else by a dotted path, as text. */
export function bodyField(request: PlainRequest, name: string): string | undefined {
  const body = parseBody(request);
  const value = valueAt(body, [name]) ?? valueAt(body, splitPath(name)) ?? undefined;
  return value === undefined || typeof value === 'string' ? value : stringifyJson(value);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
