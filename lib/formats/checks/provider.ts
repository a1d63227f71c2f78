import { isRecord } from '../../base/json/json';
import type { Auth } from '../kinds/auth';
import type { ProviderDocument, ProviderSpec } from '../kinds/provider';
import type { Located, Place } from '../place';
import { renderWithParams } from '../url-template';
import { checkHeaderNames } from './headers';
import { checkLimits } from './limits';
import { checkPagination } from './pagination';
import { checkTypedBlock } from './typed-block';

export function checkProvider({ value: { spec }, place: root }: Located<ProviderDocument>): void {
  const place = root.at('spec');
  checkTemplate(spec.baseURL, place.at('baseURL'));
  checkHeaderNames(spec.defaults?.headers, place.at('defaults', 'headers'));
  place.at('defaults', 'headers').entries(spec.defaults?.headers, checkTemplate);
  place.at('params').needsDistinct(spec.params, (param) => param.name);
  place.at('secrets').needsDistinct(spec.secrets, (secret) => secret.name);
  place.check(() => checkAuth(spec.auth ?? {}, place.at('auth')));
  place.check(() => checkSecretNames(spec.auth, place.at('auth'), spec));
  checkPagination(spec.pagination, place.at('pagination'));
  checkLimits(spec.limits, place.at('limits'));
}

function checkTemplate(template: string | undefined, place: Place): void {
  if (template !== undefined) place.attempt(() => renderWithParams(template));
}

function checkAuth(auth: Auth, place: Place): void {
  checkTypedBlock(auth, place, {
    types: ['bearer', 'header', 'basic', 'oauth2_client_credentials', 'session_login', 'plugin'],
  });
  checkFormat(auth.header?.format, '{value}', place.at('header', 'format'));
  checkTemplate(
    auth.oauth2ClientCredentials?.tokenURL,
    place.at('oauth2ClientCredentials', 'tokenURL'),
  );
  if (!auth.sessionLogin) return;

  const { apply } = auth.sessionLogin;
  place.at('sessionLogin', 'apply').needsOneOf(apply, ['header', 'cookie']);
  checkFormat(apply.format, '{token}', place.at('sessionLogin', 'apply', 'format'));
}

function checkFormat(format: string | undefined, placeholder: string, place: Place): void {
  if (format !== undefined && !format.includes(placeholder)) {
    place.report(`must contain ${placeholder}, as in "Bearer ${placeholder}"`);
  }
}

/** A provider that lists its secrets must list each one that is used. */
export function checkSecretNames(value: unknown, place: Place, provider: ProviderSpec): void {
  if (!provider.secrets || !isRecord(value)) return;
  if (typeof value.secret === 'string') {
    const declared = provider.secrets.map((secret) => secret.name);
    place.at('secret').refersTo(value.secret, 'declared secret', declared);
  }
  place.entries(value, (member, at) => checkSecretNames(member, at, provider));
}

/** Holds for a document that failed its schema too, so that references can still be checked. */
export function namesOf(list: readonly { name: string }[] | undefined): string[] {
  const entries: unknown[] = Array.isArray(list) ? list : [];
  return entries.flatMap((one) =>
    isRecord(one) && typeof one.name === 'string' ? [one.name] : [],
  );
}
