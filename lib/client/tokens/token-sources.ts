import { TapyrSimError } from '../../base/errors';
import { basicAuthorization, FORM_TYPE, type PlainReply } from '../../base/http/http';
import { mapValues } from '../../base/json/json';
import { parseDuration } from '../../base/time/duration';
import type { ClientServices, TokenSource } from '../../engine/auth/scheme';
import { sessionHeaders } from '../../engine/auth/session';
import type { OAuth2ClientCredentials, SessionLogin } from '../../formats/kinds/auth';
import type { SecretValue } from '../../formats/kinds/common';
import { readTokenResponse } from './token-response';

type Resolve = (value: SecretValue) => string;

export function oauth2Source(
  config: OAuth2ClientCredentials,
  tokenUrl: string,
  resolve: Resolve,
  { send, conceal }: ClientServices,
): TokenSource {
  const [clientId, clientSecret] = [resolve(config.clientId), resolve(config.clientSecret)];
  const form = new URLSearchParams({ ...config.extraParams, grant_type: 'client_credentials' });
  if (config.scopes?.length) form.set('scope', config.scopes.join(' '));
  if (config.audience) form.set('audience', config.audience);

  const headers: Record<string, string> = { 'content-type': FORM_TYPE };
  if (config.authStyle === 'body') {
    form.set('client_id', clientId);
    form.set('client_secret', clientSecret);
  } else {
    headers.authorization = basicAuthorization(
      encodeURIComponent(clientId),
      encodeURIComponent(clientSecret),
    );
    conceal(headers.authorization.slice('Basic '.length));
  }
  return {
    obtain: async () =>
      readTokenResponse(
        await send({ method: 'POST', url: tokenUrl, headers, body: form.toString() }),
      ),
  };
}

export function sessionSource(
  session: SessionLogin,
  readLogin: (reply: PlainReply) => { token: string; lifetimeMs?: number },
  resolve: Resolve,
  { baseUrl, send }: ClientServices,
): TokenSource {
  const { request, logout, refreshBefore } = session;
  const headersFor = (token: string): Record<string, string> => sessionHeaders(session, token);

  async function logIn(): ReturnType<TokenSource['obtain']> {
    const reply = await send({
      method: request.method ?? 'POST',
      url: baseUrl + request.path,
      headers: { 'content-type': 'application/json', ...mapValues(request.headers ?? {}, resolve) },
      body: request.body && JSON.stringify(mapValues(request.body, resolve)),
    });
    if (reply.status >= 300) throw new TapyrSimError(`the login was answered with ${reply.status}`);
    return readLogin(reply);
  }

  async function logOut(token: string): Promise<void> {
    await send({
      method: logout!.method ?? 'POST',
      url: baseUrl + logout!.path,
      headers: headersFor(token),
    });
  }

  return {
    obtain: logIn,
    release: logout && logOut,
    headersFor,
    refreshBeforeMs: refreshBefore === undefined ? undefined : parseDuration(refreshBefore),
  };
}
