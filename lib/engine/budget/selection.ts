import { compileGlobs } from '../../base/http/glob';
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
}

/** The name of the counter that a request falls under, or undefined if the limit passes it by. */
export type ScopeOf = (requester: Requester) => string | undefined;

function selects({ methods, endpoints }: RequestSelector, { method, path }: Endpoint): boolean {
  if (methods?.length && !(methods as string[]).includes(method)) return false;
  return !endpoints?.length || compileGlobs(endpoints)(path);
}

export function appliesTo({ appliesTo = {} }: Limit, endpoint: Endpoint): boolean {
  const excluded = endpoint.isAuth ? 'exclude' : 'only';
  return appliesTo.authRequests !== excluded && selects(appliesTo, endpoint);
}

export function costOf({ costs = [] }: Limit, endpoint: Endpoint): number {
  return costs.find((rule) => selects(rule, endpoint))?.cost ?? 1;
}

export function compileScope(limit: Limit, endpoint: Endpoint): ScopeOf {
  const required = [limit.appliesTo?.requestsWithVar ?? []].flat();
  const parts = (limit.scope?.by ?? []).filter((part) => part !== 'instance');
  const readers = parts.map((part, index) => ({
    label: `${index > 0 ? ',' : ''}${part.replace('var:', '')}=`,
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
  if (!part.startsWith('var:'))
    return (requester) => requester[part as Exclude<keyof Requester, 'vars'>];

  const variable = part.slice('var:'.length);
  return ({ vars }) => (Object.hasOwn(vars, variable) ? vars[variable] : undefined);
}

/** So that a comma in a value cannot make two scopes look alike. */
function escapeCommas(value: string): string {
  return value.replace(/[,\\]/g, '\\$&');
}
