import type { PlainRequest } from '../../base/http/http';

/** Reads what follows one of the schemes, in any letter case, in an Authorization header. */
export function authorizationReader(
  schemes: readonly string[],
): (request: PlainRequest) => string | undefined {
  const accepted = schemes.map((scheme) => scheme.toLowerCase());
  return ({ headers: { authorization = '' } }) => {
    const space = authorization.indexOf(' ');
    if (space === -1 || !accepted.includes(authorization.slice(0, space).toLowerCase()))
      return undefined;
    return authorization.slice(space + 1).trim();
  };
}

const readBasic = authorizationReader(['Basic']);

/** `user:password`, decoded. */
export function basicCredentialOf(request: PlainRequest): string | undefined {
  const encoded = readBasic(request);
  if (encoded === undefined) return undefined;
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0)));
  } catch {
    return ''; // Not base64: presented, and valid for no one.
  }
}

/** Callers are named by their place in the accepted list, which gives no credential away. */
export function callerAt(kind: string, index: number): string | undefined {
  return index === -1 ? undefined : `${kind}-${index + 1}`;
}
