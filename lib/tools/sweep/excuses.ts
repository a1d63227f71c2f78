import type { Rule } from '../../engine/verdict/finding';
import type { Case } from './cases';
import type { SweepResult } from './judge';
import { countsByIdentity } from './sighting';
import type { Trial } from './trial';

/** A sweep knows how the job ended, and what it asks for on a good day. The rules know neither. */
export function isExcused(
  rule: Rule,
  { skewMs }: Case,
  trial: Trial,
  outcome: SweepResult['outcome'],
  clean: Trial,
): boolean {
  switch (rule) {
    case 'lost-page':
    case 'skipped-item':
      return outcome === 'threw' || outcome === 'undecided';
    case 'duplicate-write':
      return outcome === 'same' && Object.keys(trial.state).length > 0;
    case 'rejected-credential':
      return outcome === 'threw' && hasRenewedInVain(trial, clean);
    case 'early-retry':
      return skewMs !== undefined;
    default:
      return false;
  }
}

/**
 * When a new token is refused at once, it may be the request that the server objects to. A job
 * may then give each of its other requests a try, before it fails.
 */
function hasRenewedInVain({ sightings }: Trial, clean: Trial): boolean {
  const renewal = sightings.findLastIndex(({ entry }) => entry.auth === 'token');
  const refused = sightings.filter(({ entry }) => entry.outcome === 'auth_failed' && !entry.auth);
  const usual = countsByIdentity(clean.sightings);
  return (
    refused.length > 0 &&
    renewal > sightings.indexOf(refused[0]!) &&
    sightings.slice(renewal + 1).every(({ entry }) => entry.outcome !== 'served') &&
    [...countsByIdentity(refused)].every(([one, count]) => count <= 2 * (usual.get(one) ?? 1))
  );
}
