import { TapyrSimError } from '../../base/errors';
import { basicAuthorization, type PlainReply } from '../../base/http/http';
import { mapValues } from '../../base/json/json';
import { SECOND_MS } from '../../base/time/duration';
import type { AuthPlugin, ClientServices, TokenSource } from '../../engine/auth/scheme';
import { findPlugin } from '../../engine/auth/select-scheme';
import { formatHeaderValue } from '../../engine/auth/static-keys';
import type { SecretValue } from '../../formats/kinds/common';
import { parseHttpUrl, renderWithParams } from '../../formats/url-template';
import { asNumber, asText, celMap } from '../expressions/values';
import { type Credentials, fixedCredentials, TokenKeeper } from '../tokens/token-keeper';
import { oauth2Source, sessionSource } from '../tokens/token-sources';
import { responseForCel } from './bindings';
import type { Account, Target } from './config/accounts';
import { type CompiledProvider, isReference } from './config/compile';

export interface CredentialSettings {
  plugins: readonly AuthPlugin[];
  now: () => number;
  isStopping: () => boolean;
  /** Never renew in a way that uses up a stored credential. */
  spareCredentials: boolean;
}

export function secretOf(target: Target, name: string): string {
  const secret = target.secrets.get(name);
  if (secret === undefined)
    throw new TapyrSimError(`the account has no secret "${name}"; add it under secrets`);
  return secret;
}

/** The client's side of the provider's auth type. */
export function credentialsFor(
  account: Account,
  target: Target,
  services: ClientServices,
  settings: CredentialSettings,
): Credentials {
  const { auth = {} } = account.provider.document.spec;
  const resolve = (value: SecretValue): string => {
    const text = typeof value === 'string' ? value : secretOf(target, value.secret);
    services.conceal(text);
    return text;
  };
  const keep = (source: TokenSource): Credentials =>
    new TokenKeeper(settings.spareCredentials ? spared(source) : source, {
      ...settings,
      conceal: services.conceal,
    });

  switch (auth.type ?? 'none') {
    case 'none':
      return fixedCredentials({});
    case 'bearer':
      return fixedCredentials({ authorization: `Bearer ${resolve(auth.bearer!.token)}` });
    case 'header':
      return fixedCredentials({
        [auth.header!.name]: formatHeaderValue(auth.header!, resolve(auth.header!.value)),
      });
    case 'basic': {
      const authorization = basicAuthorization(
        resolve(auth.basic!.username),
        resolve(auth.basic!.password),
      );
      services.conceal(authorization.slice('Basic '.length));
      return fixedCredentials({ authorization });
    }
    case 'oauth2_client_credentials': {
      const config = auth.oauth2ClientCredentials!;
      const tokenUrl = parseHttpUrl(renderWithParams(config.tokenURL, target.params));
      if (!tokenUrl)
        throw new TapyrSimError(
          "the provider's tokenURL does not give a whole http(s) URL with these params",
        );
      return keep(oauth2Source(config, tokenUrl.href, resolve, services));
    }
    case 'session_login': {
      // A literal in a login's body is a setting, such as a realm, and no secret.
      const resolveField = (value: SecretValue): string =>
        typeof value === 'string' ? value : resolve(value);
      const readLogin = (reply: PlainReply): ReturnType<typeof grantOf> =>
        grantOf(reply, account.provider, settings.now());
      return keep(sessionSource(auth.sessionLogin!, readLogin, resolveField, services));
    }
    case 'plugin': {
      const plugin = findPlugin(auth.plugin!.name, settings.plugins);
      if (!plugin.connect)
        throw new TapyrSimError(
          `the auth plugin "${plugin.name}" has no connect(), so it can only be simulated`,
        );
      const config = mapValues(auth.plugin!.config ?? {}, (value) =>
        isReference(value, 'secret') ? target.secrets.get(value.secret) : value,
      );
      return keep(plugin.connect({ ...services, config }));
    }
  }
}

function grantOf(
  reply: PlainReply,
  { login }: CompiledProvider,
  now: number,
): { token: string; lifetimeMs?: number } {
  const headers = mapValues(reply.headers, (value) => value.split('\n'));
  const bindings = {
    response: responseForCel(reply.status, headers, reply.body),
    now: new Date(now),
    vars: celMap({}),
  };
  const token = asText(login!.token(bindings));
  if (!token)
    throw new TapyrSimError("the login's answer has no token where auth.sessionLogin.token looks");
  const seconds = asNumber(login!.expiresIn?.(bindings));
  return { token, lifetimeMs: seconds && seconds > 0 ? seconds * SECOND_MS : undefined };
}

function spared(source: TokenSource): TokenSource {
  if (!source.spendsCredential) return source;
  const reason =
    'there is no valid access token, and getting one would use up the refresh token that your ' +
    'other clients hold; give the account a current access token';
  return { ...source, obtain: () => Promise.reject(new TapyrSimError(reason)) };
}
