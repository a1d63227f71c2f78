import type { PlainReply } from '../../../base/http/http';
import type { OAuth2ClientCredentials, SimulatedAuth } from '../../../formats/kinds/auth';
import type { Guests } from '../any-credential';
import type { AuthScheme, SchemeServices } from '../scheme';
import { Clients, EXAMPLE_CLIENT } from './clients';
import { grantReply } from './replies';
import { exampleGrant, type Grant, tokenEndpoint } from './token-endpoint';
import { scopeReader, TokenFamilies } from './token-families';

export function clientCredentialsScheme(
  { tokenURL }: OAuth2ClientCredentials,
  auth: SimulatedAuth,
  services: SchemeServices & { guests: Guests },
): AuthScheme {
  const { accessTokens } = services;
  const listed = auth.accept?.clients ?? [];
  const families = new TokenFamilies(services, auth, scopeReader());

  function issue(form: URLSearchParams, caller: string): PlainReply {
    if (!auth.refresh) return grantReply(accessTokens.issue(caller), accessTokens.lifetimeSeconds);
    const renewal = auth.refresh.rotate === false ? 'repeat' : 'rotate';
    return families.found({ caller, renewal, scopes: families.scopesIn(form) });
  }

  const grants = new Map<string, Grant>();
  grants.set('client_credentials', {
    check: (form, caller) => ({ caller, grant: () => issue(form, caller) }),
  });
  if (auth.refresh) grants.set('refresh_token', families);

  const example = exampleGrant(listed[0] ?? EXAMPLE_CLIENT, { grant_type: 'client_credentials' });
  return {
    credentialOf: services.bearerTokenOf,
    callerOf: (token = '') => accessTokens.callerOf(token),
    challenge: 'Bearer',
    endpoints: [tokenEndpoint(tokenURL, new Clients(listed, services.guests), grants, example)],
    exampleHeaders: { Authorization: 'Bearer $TOKEN' },
  };
}
