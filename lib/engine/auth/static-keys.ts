import { basicAuthorization } from '../../base/http/http';
import { fillFrom } from '../../base/http/path-template';
import type { Auth, CredentialPlace, Login } from '../../formats/kinds/auth';
import { basicCredentialOf, callerAt } from './authorization';
import { BASIC_CHALLENGE, challengeOf, placeReader, tokenHeaders } from './places';
import type { AuthScheme, SchemeServices } from './scheme';

export const ANONYMOUS = 'anonymous';

/** Shown in examples where any credential passes. */
export const EXAMPLE_KEY = 'sim-api-key';
export const EXAMPLE_LOGIN: Login = { username: 'sim-user', password: 'sim-password' };

export const openScheme: AuthScheme = {
  credentialOf: () => undefined,
  callerOf: () => ANONYMOUS,
};

/** For a provider that declares no auth, where the simulation names the places of a key. */
export function closedScheme(place: CredentialPlace): AuthScheme {
  return {
    credentialOf: () => undefined,
    callerOf: () => undefined,
    exampleHeaders: tokenHeaders(place, EXAMPLE_KEY),
    exampleQuery: place.query && `${encodeURIComponent(place.query)}=${EXAMPLE_KEY}`,
  };
}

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
    challenge: scheme,
    exampleHeaders: { Authorization: `${scheme} ${keys[0] ?? EXAMPLE_KEY}` },
  };
}

export function formatHeaderValue(
  { format = '{value}' }: NonNullable<Auth['header']>,
  value: string,
): string {
  return fillFrom(format, { value });
}

export function headerScheme(header: NonNullable<Auth['header']>, keys: string[]): AuthScheme {
  const place = { header: header.name, format: header.format };
  return {
    credentialOf: placeReader(place),
    callerOf: acceptOneOf('key', keys),
    challenge: challengeOf(place),
    exampleHeaders: { [header.name]: formatHeaderValue(header, keys[0] ?? EXAMPLE_KEY) },
  };
}

export function basicScheme(logins: Login[]): AuthScheme {
  const credentials = logins.map(({ username, password }) => `${username}:${password}`);
  const { username, password } = logins[0] ?? EXAMPLE_LOGIN;
  return {
    credentialOf: basicCredentialOf,
    callerOf: acceptOneOf('user', credentials),
    challenge: BASIC_CHALLENGE,
    exampleHeaders: { Authorization: basicAuthorization(username, password) },
  };
}
