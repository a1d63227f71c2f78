import {
  basicAuthorization,
  FORM_TYPE,
  jsonReply,
  type PlainReply,
  type PlainRequest,
} from '../../base/http/http';
import type { OAuth2ClientCredentials, SimulatedAuth } from '../../formats/kinds/auth';
import { defaultTokenEndpoint } from '../../formats/url-template';
import type { Guests } from './any-credential';
import { basicCredentialOf, callerAt } from './authorization';
import type { AuthAttempt, AuthScheme, SchemeServices } from './scheme';

/** An answer of a token endpoint, which RFC 6749 forbids caches to keep. */
function tokenReply(status: number, body: object): PlainReply {
  const reply = jsonReply(status, body);
  reply.headers['cache-control'] = 'no-store';
  return reply;
}

export function oauthError(status: number, error: string, description: string): PlainReply {
  return tokenReply(status, { error, error_description: description });
}

function formDecoded(text: string): string {
  return new URLSearchParams(`=${text.replaceAll('&', '%26')}`).get('')!;
}

export function oauth2Scheme(
  { tokenURL }: OAuth2ClientCredentials,
  { accept, refresh }: SimulatedAuth,
  { accessTokens, refreshTokens, bearerTokenOf, guests }: SchemeServices & { guests: Guests },
): AuthScheme {
  const clients = accept?.clients ?? [];

  function check(request: PlainRequest): AuthAttempt {
    const form = new URLSearchParams(request.body);
    const inHeader = basicCredentialOf(request);
    const credential = inHeader ?? `${form.get('client_id')}:${form.get('client_secret')}`;
    // The RFC has both parts form-encoded inside the header. Many clients send them as they are.
    const readings = inHeader ? [inHeader, formDecoded(inHeader)] : [credential];
    const client = clients.findIndex((one) =>
      readings.includes(`${one.clientId}:${one.clientSecret}`),
    );
    const caller = callerAt('client', client) ?? guests(inHeader ?? form.get('client_id') ?? '');

    const grantType = form.get('grant_type');
    if (grantType === null) {
      return {
        refusal: oauthError(400, 'invalid_request', 'Send grant_type in a form-encoded body.'),
      };
    }
    if (caller === undefined) {
      const refusal = oauthError(401, 'invalid_client', 'Unknown client, or wrong secret.');
      if (inHeader !== undefined) refusal.headers['www-authenticate'] = 'Basic realm="token"';
      return { refusal, credential };
    }
    if (grantType === 'client_credentials') return { caller, grant: () => issue(caller) };
    if (grantType === 'refresh_token' && refresh)
      return checkRefresh(caller, form.get('refresh_token') ?? '');
    return {
      refusal: oauthError(400, 'unsupported_grant_type', 'This grant type is not supported.'),
    };
  }

  function checkRefresh(caller: string, token: string): AuthAttempt {
    if (refreshTokens.callerOf(token) !== caller) {
      const refusal = oauthError(
        400,
        'invalid_grant',
        'The refresh token is unknown, expired or used.',
      );
      return { refusal, credential: token, staleRefreshToken: refreshTokens.wasRevoked(token) };
    }
    return {
      caller,
      grant() {
        if (refresh?.rotate === false) return issue(caller, token);
        refreshTokens.revoke(token);
        return issue(caller);
      },
    };
  }

  function issue(caller: string, keptRefreshToken?: string): PlainReply {
    return tokenReply(200, {
      access_token: accessTokens.issue(caller),
      token_type: 'Bearer',
      expires_in: accessTokens.lifetimeSeconds,
      refresh_token: refresh && (keptRefreshToken ?? refreshTokens.issue(caller)),
    });
  }

  const { clientId, clientSecret } = clients[0] ?? {
    clientId: 'sim-client',
    clientSecret: 'sim-secret',
  };
  const example = {
    headers: {
      Authorization: basicAuthorization(clientId, clientSecret),
      'Content-Type': FORM_TYPE,
    },
    body: 'grant_type=client_credentials',
  };
  const { path } = defaultTokenEndpoint(tokenURL);
  return {
    credentialOf: bearerTokenOf,
    callerOf: (token = '') => accessTokens.callerOf(token),
    challenge: 'Bearer',
    endpoints: [{ purpose: 'token', method: 'POST', path, fromRoot: true, check, example }],
    exampleHeaders: { Authorization: 'Bearer $TOKEN' },
  };
}
