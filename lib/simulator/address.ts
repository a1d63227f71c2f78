import { withoutTrailingSlash } from '../base/http/path-template';
import type { Address } from '../engine/policy';
import type { ProviderPackage } from '../formats/provider-package';
import { defaultTokenEndpoint, parseHttpUrl, renderWithParams } from '../formats/url-template';

export function addressOf(
  { provider, simulation }: ProviderPackage,
  baseUrl: string | undefined,
  backendUrl: string | undefined,
): Address {
  const { baseURL = '', auth } = provider.spec;
  const declared = parseHttpUrl(renderWithParams(baseURL));
  baseUrl ??= declared || simulation.spec.basePath ? undefined : backendUrl;
  const basePath = simulation.spec.basePath ?? declared?.pathname ?? '/';
  const url = new URL(
    baseUrl ?? (declared?.origin ?? `http://${provider.metadata.name}.test`) + basePath,
  );
  const { origin } = url;
  const prefix = withoutTrailingSlash(url.pathname);
  const answersAtRoot = prefix !== '' && (baseUrl ?? simulation.spec.basePath) === undefined;
  const base = { origin, prefix, answersAtRoot };

  const token =
    auth?.oauth2ClientCredentials && defaultTokenEndpoint(auth.oauth2ClientCredentials.tokenURL);
  if (!token) return { ...base, tokenUrl: undefined, foreignTokenUrl: undefined };
  const foreignTokenUrl =
    token.origin && token.origin !== origin ? token.origin + token.path : undefined;
  const movesWithBase = token.origin === declared?.origin;
  return {
    ...base,
    foreignTokenUrl,
    tokenUrl: (!movesWithBase && foreignTokenUrl) || origin + token.path,
  };
}
