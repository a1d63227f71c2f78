import { isRecord } from '../../base/json/json';
import type { ProviderDocument, ProviderSpec } from '../kinds/provider';
import type { Located, Place } from '../place';
import { checkProviderAuth, checkTemplate } from './auth';
import { checkHeaderNames } from './headers';
import { checkLimits } from './limits';
import { checkPagination } from './pagination';

export function checkProvider({ value: { spec }, place: root }: Located<ProviderDocument>): void {
  const place = root.at('spec');
  checkTemplate(spec.baseURL, place.at('baseURL'));
  checkHeaderNames(spec.defaults?.headers, place.at('defaults', 'headers'));
  place.at('defaults', 'headers').entries(spec.defaults?.headers, checkTemplate);
  place.at('params').needsDistinct(spec.params, (param) => param.name);
  place.at('secrets').needsDistinct(spec.secrets, (secret) => secret.name);
  place.check(() => checkProviderAuth(spec.auth ?? {}, place.at('auth')));
  place.check(() => checkSecretNames(spec.auth, place.at('auth'), spec));
  checkPagination(spec.pagination, place.at('pagination'));
  checkLimits(spec.limits, place.at('limits'));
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
