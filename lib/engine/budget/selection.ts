import { compileRouteGlobs } from '../../base/http/glob';
import { bodyField, type PlainRequest } from '../../base/http/http';
import { looksSecret } from '../../base/secrets/secret-names';
import { fingerprint } from '../../base/seeds/hash';
import type { RequestSelector, Limit } from '../../formats/kinds/limits';

/** What is known of a request before it is made: its method and its templated path. */
export interface Endpoint {
  method: string;
  path: string;
  /** A token, login or logout request. */
  isAuth: boolean;
}

/** Who makes a request. A server cannot tell account, target and credential apart. */
export interface Requester {
  provider: string;
  account: string;
  target: string;
  credential: string;
  vars: Readonly<Record<string, string>>;
  /** A limit that is scoped by a header or by the body needs it. */
  request?: PlainRequest;
  /** The cost of this request, for a limit that works it out from the request. */
  costOf?(limit: Limit): number | undefined;
}

/** The name of the counter that a request falls under, or undefined if the limit passes it by. */
export type ScopeOf = (requester: Requester) => string | undefined;

const LONGEST_SHOWN = 100;

function selects({ methods, endpoints }: RequestSelector, { method, path }: Endpoint): boolean {
  if (methods?.length && !(methods as string[]).includes(method)) return false;
  return !endpoints?.length || compileRouteGlobs(endpoints)(path);
}

export function appliesTo({ appliesTo = {} }: Limit, endpoint: Endpoint): boolean {
  const excluded = endpoint.isAuth ? 'exclude' : 'only';
  if (compileRouteGlobs(appliesTo.exceptEndpoints ?? [])(endpoint.path)) return false;
  return appliesTo.authRequests !== excluded && selects(appliesTo, endpoint);
}

export function costOf({ costs = [] }: Limit, endpoint: Endpoint): number {
  return costs.find((rule) => selects(rule, endpoint))?.cost ?? 1;
}

export function compileScope(limit: Limit, endpoint: Endpoint): ScopeOf {
  const required = [limit.appliesTo?.requestsWithVar ?? []].flat();
  const parts = (limit.scope?.by ?? []).filter((part) => part !== 'instance');
  const readers = parts.map((part, index) => ({
    label: `${index > 0 ? ',' : ''}${part.replace(/^\w+:/, '')}=`,
    read: readerOf(part, endpoint),
  }));

  return (requester) => {
    for (const name of required) if (!Object.hasOwn(requester.vars, name)) return undefined;
    let scope = '';
    for (const { label, read } of readers) {
      const value = read(requester);
      if (value === undefined) return undefined;
      scope += label + (readers.length > 1 ? escapeCommas(value) : value);
    }
    return scope || 'instance';
  };
}

function readerOf(part: string, endpoint: Endpoint): ScopeOf {
  if (part === 'endpoint') {
    const name = `${endpoint.method} ${endpoint.path}`;
    return () => name;
  }
  const [, source, name = ''] = /^(\w+):(.*)$/.exec(part) ?? [];
  if (source === undefined)
    return (requester) => requester[part as 'provider' | 'account' | 'target' | 'credential'];
  if (source === 'var') return ({ vars }) => (Object.hasOwn(vars, name) ? vars[name] : undefined);

  const isSecret = looksSecret(name);
  return ({ request }) => {
    const value =
      request &&
      (source === 'body' ? bodyField(request, name) : request.headers[name.toLowerCase()]);
    // The name of a scope is shown in the status, and kept for as long as its counter.
    return value !== undefined && (isSecret || value.length > LONGEST_SHOWN)
      ? fingerprint(value)
      : value;
  };
}

/** So that a comma in a value cannot make two scopes look alike. */
function escapeCommas(value: string): string {
  return value.replace(/[,\\]/g, '\\$&');
}
