import { MINUTE_MS } from '../../../base/time/duration';
import type { SchemeServices } from '../scheme';
import type { Clients } from './clients';
import type { Consent, TokenFamilies } from './token-families';

export const CODE_LIFETIME_MS = 10 * MINUTE_MS;

/** What the two ways to a user's consent share. */
export interface FlowServices extends Pick<SchemeServices, 'now' | 'newCode'> {
  clients: Clients;
  families: TokenFamilies;
  consentTo: (caller: string, parameters: URLSearchParams) => Consent;
}
