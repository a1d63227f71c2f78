import { parseDuration } from '../base/time/duration';
import type { Auth, OAuth2AuthorizationCode, SimulatedAuth, TokenPlace } from './kinds/auth';

/** The URL templates of a provider's OAuth2 endpoints. The token URL is first. */
export function oauth2UrlsOf(auth: Auth = {}): string[] {
  const { oauth2ClientCredentials: machine, oauth2AuthorizationCode: consent } = auth;
  const urls = [
    (machine ?? consent)?.tokenURL,
    consent?.authorizeURL,
    consent?.deviceAuthorizationURL,
  ];
  return urls.filter((url) => url !== undefined);
}

export function tokenPlaceOf({ apply = {} }: OAuth2AuthorizationCode): TokenPlace {
  if (apply.header ?? apply.cookie) return apply;
  return { header: 'Authorization', format: apply.format ?? 'Bearer {token}' };
}

/** A user's consent lasts until it is withdrawn, since no client could renew it unattended. */
export function refreshLifetimeMsOf(declared: Auth = {}, { refresh }: SimulatedAuth = {}): number {
  if (refresh?.lifetime === undefined && declared.oauth2AuthorizationCode) return Infinity;
  return parseDuration(refresh?.lifetime ?? '720h');
}
