import { withoutTrailingSlash } from '../base/http/path-template';
import type { Address } from '../engine/policy';
import type { ProviderPackage } from '../formats/provider-package';
import { oauth2UrlsOf } from '../formats/oauth2';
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

  const endpoints = oauth2UrlsOf(auth).map(defaultTokenEndpoint);
  const foreignUrls = endpoints.flatMap((one) =>
    one.origin && one.origin !== origin ? [one.origin + one.path] : [],
  );
  const [token] = endpoints;
  const ownOrigin = token?.origin === declared?.origin ? undefined : token?.origin;
  return { ...base, foreignUrls, tokenUrl: token && (ownOrigin ?? origin) + token.path };
}
