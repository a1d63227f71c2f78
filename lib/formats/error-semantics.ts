import { parseDuration } from '../base/time/duration';
import type { ProviderSpec } from './kinds/provider';

/** A provider's `errors`, with the defaults filled in. */
export interface ErrorRules {
  rateLimited: number[];
  retryAfterHeader: string;
  defaultPenaltyMs: number;
  penalize: 'narrowest' | 'all';
  authFailed: number[];
  retryable: number[];
}

export function errorRulesOf({ errors = {} }: ProviderSpec): ErrorRules {
  return {
    rateLimited: errors.rateLimited?.statuses ?? [429],
    retryAfterHeader: errors.rateLimited?.retryAfterHeader?.toLowerCase() ?? 'retry-after',
    defaultPenaltyMs: parseDuration(errors.rateLimited?.defaultPenalty ?? '2s'),
    penalize: errors.rateLimited?.penalize ?? 'narrowest',
    authFailed: errors.authFailed?.statuses ?? [401],
    retryable: errors.retryable?.statuses ?? [500, 502, 503, 504],
  };
}
