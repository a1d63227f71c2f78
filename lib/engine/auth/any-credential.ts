import { isUsable } from './places';
import type { AuthScheme } from './scheme';
import { ISSUED_TOKEN, recentEntries } from './token-store';

/** Names the owner of a credential that no list holds; undefined if such a one is not let in. */
export type Guests = (credential: string | undefined) => string | undefined;

export const NO_GUESTS: Guests = () => undefined;

/** Guests are numbered as they arrive. Unlike a hash, a number tells nothing about a password. */
export function admitGuests(): Guests {
  const names = recentEntries<string>();
  let arrivals = 0;
  return (credential) => {
    if (!isUsable(credential)) return undefined;
    if (!names.has(credential)) names.set(credential, `caller-${++arrivals}`);
    return names.get(credential);
  };
}

/** A token that the simulator issued is no guest: it still expires, and ends with its session. */
export function welcoming(guests: Guests, scheme: AuthScheme): AuthScheme {
  if (guests === NO_GUESTS) return scheme;
  return {
    ...scheme,
    credentialOf: scheme.credentialOf.bind(scheme),
    callerOf: (credential) =>
      scheme.callerOf(credential) ??
      (credential?.match(ISSUED_TOKEN) ? undefined : guests(credential)),
  };
}
