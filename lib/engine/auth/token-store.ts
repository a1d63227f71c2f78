import { LRUCache } from 'lru-cache';
import { type Draw, drawHex } from '../../base/seeds/draws';
import { SECOND_MS } from '../../base/time/duration';

/** Tokens of one kind. They expire on the simulated clock, and are then forgotten. */
export interface Tokens {
  readonly lifetimeSeconds: number;
  issue(caller: string): string;
  /** Makes a token valid that the client has from elsewhere, as if it were issued now. */
  adopt(token: string, caller: string): void;
  /** Undefined unless the token is valid now. */
  callerOf(token: string): string | undefined;
  revoke(token: string): void;
  /** Whether the token is among those revoked lately. */
  wasRevoked(token: string): boolean;
}

/** Finds issued tokens in text that is about to be shown. */
export const ISSUED_TOKEN = /sim_[0-9a-f]{32}/g;

const MOST_VALID = 100_000;
const MOST_REVOKED = 1000;

export function drawToken(draw: Draw): string {
  return `sim_${drawHex(draw, 32)}`;
}

/** A map by credential that forgets the oldest. Sized by entry, since `max` would allocate it all at once. */
export function recentEntries<T extends object | string>(): LRUCache<string, T> {
  return new LRUCache<string, T>({ maxSize: MOST_VALID, sizeCalculation: () => 1 });
}

export class TokenStore implements Tokens {
  issuedCount = 0;
  /** In order of issue, which is also the order of expiry. */
  private readonly valid = new Map<string, { caller: string; expiresAt: number }>();
  private readonly validPerCaller = new Map<string, number>();
  private readonly revoked = new Set<string>();

  constructor(
    private readonly lifetimeMs: number,
    private readonly now: () => number,
    private readonly draw: Draw,
  ) {}

  get lifetimeSeconds(): number {
    return Math.floor(this.lifetimeMs / SECOND_MS);
  }

  issue(caller: string): string {
    const token = drawToken(this.draw);
    this.adopt(token, caller);
    this.issuedCount++;
    return token;
  }

  adopt(token: string, caller: string): void {
    this.forget(token);
    this.valid.set(token, { caller, expiresAt: this.now() + this.lifetimeMs });
    this.validPerCaller.set(caller, (this.validPerCaller.get(caller) ?? 0) + 1);
    this.forgetExpired();
  }

  callerOf(token: string): string | undefined {
    const entry = this.valid.get(token);
    return entry && this.now() < entry.expiresAt ? entry.caller : undefined;
  }

  revoke(token: string): void {
    this.forget(token);
    this.revoked.add(token);
    if (this.revoked.size > MOST_REVOKED) this.revoked.delete(this.revoked.values().next().value!);
  }

  wasRevoked(token: string): boolean {
    return this.revoked.has(token);
  }

  expireAll(): void {
    this.valid.clear();
    this.validPerCaller.clear();
  }

  countValid(caller?: string): number {
    this.forgetExpired();
    return caller === undefined ? this.valid.size : (this.validPerCaller.get(caller) ?? 0);
  }

  private forgetExpired(): void {
    const now = this.now();
    for (const [token, { expiresAt }] of this.valid) {
      if (now < expiresAt && this.valid.size <= MOST_VALID) return;
      this.forget(token);
    }
  }

  private forget(token: string): void {
    const entry = this.valid.get(token);
    if (!entry) return;
    this.valid.delete(token);
    this.validPerCaller.set(entry.caller, this.validPerCaller.get(entry.caller)! - 1);
  }
}
