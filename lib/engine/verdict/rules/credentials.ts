import { fingerprint } from '../../../base/seeds/hash';
import { type Exchange, follows, type Moment } from '../exchange';
import { type Breach, createMemory, formatSeconds, type Watcher } from './rule';

/** A second try may be a client making sure. A third is a habit. */
const REFUSALS = 3;

export class RejectedCredential implements Watcher {
  private readonly refusals = createMemory<Moment[]>();

  observe({ moment, credential }: Exchange): Breach | undefined {
    // A client may well try to log out of a session that turns out to be over.
    if (moment.entry.outcome !== 'auth_failed' || moment.entry.auth === 'logout') return undefined;
    if (credential === undefined) return undefined;

    const key = fingerprint(credential);
    const earlier = this.refusals.get(key) ?? [];
    const previous = earlier.at(-1);
    if (earlier.length === REFUSALS || (previous && !follows(previous, moment))) return undefined;

    const evidence = [...earlier, moment];
    this.refusals.set(key, evidence);
    if (evidence.length < REFUSALS) return undefined;
    return {
      rule: 'rejected-credential',
      subject: '',
      message:
        `A credential that was refused with ${moment.entry.status} was sent ${REFUSALS - 1} more ` +
        'times. Get a new token after a refusal, or stop and report it.',
      evidence,
    };
  }
}

export const staleRefreshToken: Watcher = {
  observe({ moment, staleRefreshToken: isStale }) {
    if (!isStale) return undefined;
    return {
      rule: 'stale-refresh-token',
      subject: '',
      message:
        'A refresh token was sent after a refresh had replaced it. Store the new refresh token ' +
        'from each answer, and run one refresh at a time.',
      evidence: [moment],
    };
  },
};

const TOO_MANY_TOKENS = 3;
const STAMPEDE_MS = 10_000;

/** Keeps each caller's latest grants, for the rules about holding too many tokens. */
abstract class GrantWatcher implements Watcher {
  private readonly grants = createMemory<Moment[]>();

  observe({ moment, grant, caller, request }: Exchange): Breach | undefined {
    if (!grant || moment.entry.outcome !== 'served') return undefined;
    // Tokens for different uses cannot stand in for each other.
    const form = new URLSearchParams(request.body);
    const key = JSON.stringify([
      caller,
      ...['scope', 'audience', 'resource'].map((field) => form.get(field)),
    ]);
    const grants = [...(this.grants.get(key) ?? []), moment].slice(-TOO_MANY_TOKENS);
    this.grants.set(key, grants);
    const holdsTooMany = grants.length === TOO_MANY_TOKENS && grant.validTokens >= TOO_MANY_TOKENS;
    return holdsTooMany ? this.judge(grants, grant) : undefined;
  }

  protected abstract judge(
    grants: Moment[],
    grant: NonNullable<Exchange['grant']>,
  ): Breach | undefined;
}

export class TokenStampede extends GrantWatcher {
  protected judge(grants: Moment[]): Breach | undefined {
    const times = grants.map(({ entry }) => entry.time);
    const spanMs = Math.max(...times) - Math.min(...times);
    if (spanMs > STAMPEDE_MS) return undefined;
    return {
      rule: 'token-stampede',
      subject: '',
      message:
        `${grants.length} tokens were fetched within ${formatSeconds(spanMs)}, while the first was ` +
        'still valid. Keep the token, and let concurrent callers share one token request.',
      evidence: grants,
    };
  }
}

export class SessionLeak extends GrantWatcher {
  protected judge(grants: Moment[], grant: NonNullable<Exchange['grant']>): Breach | undefined {
    if (!grant.canLogOut) return undefined;
    return {
      rule: 'session-leak',
      subject: '',
      message:
        `One user has ${grant.validTokens} sessions open at once. Reuse a session until it expires, ` +
        'or log out of the old one.',
      evidence: grants,
    };
  }
}
