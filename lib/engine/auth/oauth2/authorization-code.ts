import type { OAuth2AuthorizationCode, SimulatedAuth } from '../../../formats/kinds/auth';
import { tokenPlaceOf } from '../../../formats/oauth2';
import type { Guests } from '../any-credential';
import { challengeOf, placeReader, tokenHeaders } from '../places';
import type { AuthScheme, SchemeServices } from '../scheme';
import { Clients, EXAMPLE_CLIENT } from './clients';
import { CodeFlow } from './code-flow';
import { DEVICE_GRANT, DeviceFlow } from './device-flow';
import type { FlowServices } from './flow-services';
import { exampleGrant, type Grant, tokenEndpoint } from './token-endpoint';
import { type Consent, scopeReader, TokenFamilies } from './token-families';

/** A server whose users consent at once, in a browser or for a device. */
export function authorizationCodeScheme(
  config: OAuth2AuthorizationCode,
  auth: SimulatedAuth,
  services: SchemeServices & { guests: Guests },
): AuthScheme {
  const listed = auth.accept?.authorizationCode ?? [];
  const clients = new Clients(listed, services.guests);
  const families = new TokenFamilies(services, auth, scopeReader(config.scopeSeparator));
  const renewalOf = (client?: { rotate?: boolean }): Consent['renewal'] =>
    (client?.rotate ?? auth.refresh?.rotate) ? 'rotate' : 'omit';

  for (const [index, client] of listed.entries()) {
    const consent = { caller: clients.nameAt(index)!, renewal: renewalOf(client) };
    for (const token of client.refreshTokens ?? []) families.adopt(token, consent);
  }
  const flowServices: FlowServices = {
    ...services,
    clients,
    families,
    consentTo: (caller, parameters) => ({
      caller,
      scopes: families.scopesIn(parameters),
      renewal: renewalOf(listed.find((_, index) => clients.nameAt(index) === caller)),
    }),
  };

  const code = new CodeFlow(config, flowServices);
  const grants = new Map<string, Grant>()
    .set('authorization_code', code)
    .set('refresh_token', families);
  const refreshToken = listed[0] ? listed[0].refreshTokens?.[0] : 'sim-refresh-token';
  const example =
    refreshToken === undefined
      ? undefined
      : exampleGrant(listed[0] ?? EXAMPLE_CLIENT, {
          grant_type: 'refresh_token',
          refresh_token: refreshToken,
        });
  const endpoints = [tokenEndpoint(config.tokenURL, clients, grants, example), code.endpoint];
  if (config.deviceAuthorizationURL) {
    const device = new DeviceFlow(config.deviceAuthorizationURL, code.endpoint.path, flowServices);
    grants.set(DEVICE_GRANT, device);
    endpoints.push(device.endpoint);
  }

  const place = tokenPlaceOf(config);
  return {
    credentialOf: config.apply ? placeReader(place) : services.bearerTokenOf,
    callerOf: (token = '') => services.accessTokens.callerOf(token),
    challenge: challengeOf(place),
    endpoints,
    exampleHeaders: tokenHeaders(place, '$TOKEN'),
  };
}
