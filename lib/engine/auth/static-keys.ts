import { basicAuthorization } from '../../base/http/http';
import { fillFrom } from '../../base/http/path-template';
import type { Auth, Login } from '../../formats/kinds/auth';
import { basicCredentialOf, callerAt } from './authorization';
import type { AuthScheme, SchemeServices } from './scheme';

const ANONYMOUS = 'anonymous';

export const openScheme: AuthScheme = {
  credentialOf: () => undefined,
  callerOf: () => ANONYMOUS,
};

function acceptOneOf(kind: string, accepted: readonly string[]): AuthScheme['callerOf'] {
  const callers = new Map<string | undefined, string | undefined>(
    accepted.map((credential, index) => [credential, callerAt(kind, index)]),
  );
  return (credential) => callers.get(credential);
}

export function bearerScheme(
  keys: string[],
  services: SchemeServices,
  scheme = 'Bearer',
): AuthScheme {
  return {
    credentialOf: services.bearerTokenOf,
    callerOf: acceptOneOf('key', keys),
    exampleHeaders: { Authorization: `${scheme} ${keys[0]}` },
  };
}

export function formatHeaderValue(
  { format = '{value}' }: NonNullable<Auth['header']>,
  value: string,
): string {
  return fillFrom(format, { value });
}

export function headerScheme(header: NonNullable<Auth['header']>, keys: string[]): AuthScheme {
  const name = header.name.toLowerCase();
  const values = keys.map((key) => formatHeaderValue(header, key));
  return {
    credentialOf: (request) => request.headers[name],
    callerOf: acceptOneOf('key', values),
    exampleHeaders: { [header.name]: values[0]! },
  };
}

export function basicScheme(logins: Login[]): AuthScheme {
  const credentials = logins.map(({ username, password }) => `${username}:${password}`);
  return {
    credentialOf: basicCredentialOf,
    callerOf: acceptOneOf('user', credentials),
    exampleHeaders: { Authorization: basicAuthorization(logins[0]!.username, logins[0]!.password) },
  };
}
