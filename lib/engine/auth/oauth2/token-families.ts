import type { PlainReply } from '../../../base/http/http';
import { parseDuration } from '../../../base/time/duration';
import type { SimulatedAuth } from '../../../formats/kinds/auth';
import type { AuthAttempt, SchemeServices } from '../scheme';
import { ISSUED_TOKEN, recentEntries } from '../token-store';
import { grantReply, oauthError, refuse } from './replies';
import type { Grant } from './token-endpoint';

/** What a client was granted. Every token that descends from one grant is of its family. */
export interface Consent {
  caller: string;
  /** Undefined where it is not known, and then a refresh may ask for any. */
  scopes?: string[];
  /** What a refresh answers with: a new refresh token, the same one, or none. */
  renewal: 'rotate' | 'repeat' | 'omit';
}

interface Family extends Consent {
  /** In order of issue. */
  accessTokens: Set<string>;
  isRevoked: boolean;
}

interface Member {
  family: Family;
  spentAt?: number;
}

/** Issues token pairs, and is the refresh grant that renews them. */
export class TokenFamilies implements Grant {
  readonly needs = ['refresh_token'];
  private readonly members = recentEntries<Member>();
  private readonly graceMs: number;

  constructor(
    private readonly services: SchemeServices,
    private readonly auth: SimulatedAuth,
    /** Reads a `scope` parameter. */
    readonly scopesIn: (parameters: URLSearchParams) => string[] | undefined,
  ) {
    this.graceMs = parseDuration(auth.refresh?.grace ?? '0');
  }

  /** The first pair of a new family. */
  found(consent: Consent): PlainReply {
    const family = familyOf(consent);
    return this.answer(family, this.newRefreshToken(family));
  }

  /** Makes a refresh token valid that the client has from an earlier consent. */
  adopt(token: string, consent: Consent): void {
    this.services.refreshTokens.adopt(token, consent.caller);
    this.members.set(token, { family: familyOf(consent) });
  }

  check(form: URLSearchParams, caller: string): AuthAttempt {
    const token = form.get('refresh_token')!;
    const member = this.members.get(token) ?? this.guestMember(token, caller);
    if (member?.family.caller !== caller) return this.refuseToken(token, undefined);
    if (!this.isUsable(token, member)) return this.refuseToken(token, member);

    const { family } = member;
    if (this.scopesIn(form)?.some((scope) => family.scopes?.includes(scope) === false))
      return refuse('invalid_scope', 'A refresh cannot ask for more than was granted.');
    return { caller, grant: () => this.renew(token, member) };
  }

  private isUsable(token: string, { family, spentAt }: Member): boolean {
    if (family.isRevoked) return false;
    if (spentAt !== undefined) return this.services.now() < spentAt + this.graceMs;
    return this.services.refreshTokens.callerOf(token) !== undefined;
  }

  /** Where any credential passes, so does a refresh token that is seen for the first time. */
  private guestMember(token: string, caller: string): Member | undefined {
    const { accept, refresh } = this.auth;
    if (!accept?.any || token.match(ISSUED_TOKEN)) return undefined;
    this.adopt(token, { caller, renewal: refresh?.rotate ? 'rotate' : 'omit' });
    return this.members.get(token);
  }

  private refuseToken(token: string, member: Member | undefined): AuthAttempt {
    const isStale = member?.spentAt !== undefined;
    // A server cannot tell a careless client from a thief, so RFC 9700 has it cut off both.
    if (isStale && this.auth.refresh?.revokeFamily) this.revoke(member.family);
    const refusal = oauthError(
      400,
      'invalid_grant',
      'The refresh token is unknown, expired or used.',
    );
    return { refusal, credential: token, staleRefreshToken: isStale };
  }

  private revoke(family: Family): void {
    family.isRevoked = true;
    for (const token of family.accessTokens) this.services.accessTokens.revoke(token);
    family.accessTokens.clear();
  }

  private renew(token: string, member: Member): PlainReply {
    const { family } = member;
    if (family.renewal !== 'rotate')
      return this.answer(family, family.renewal === 'repeat' ? token : undefined);
    member.spentAt ??= this.services.now();
    this.services.refreshTokens.revoke(token);
    return this.answer(family, this.newRefreshToken(family));
  }

  private newRefreshToken(family: Family): string {
    const token = this.services.refreshTokens.issue(family.caller);
    this.members.set(token, { family });
    return token;
  }

  private answer(family: Family, refreshToken: string | undefined): PlainReply {
    const { accessTokens } = this.services;
    for (const oldest of family.accessTokens) {
      if (accessTokens.callerOf(oldest) !== undefined) break;
      family.accessTokens.delete(oldest);
    }
    const accessToken = accessTokens.issue(family.caller);
    family.accessTokens.add(accessToken);
    return grantReply(accessToken, accessTokens.lifetimeSeconds, refreshToken);
  }
}

function familyOf(consent: Consent): Family {
  return { ...consent, accessTokens: new Set(), isRevoked: false };
}

export function scopeReader(separator = ' '): TokenFamilies['scopesIn'] {
  return (parameters) => (parameters.get('scope') || undefined)?.split(separator).filter(Boolean);
}
