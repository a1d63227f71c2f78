import { lowerCaseNames } from '../base/http/http';
import { formatDuration, SECOND_MS } from '../base/time/duration';
import type { Limit } from '../formats/kinds/limits';
import type { LimitState } from '../formats/kinds/response-function';
import { type LimitField, type LimitReference, parseLimitHeader } from '../formats/limit-reference';
import type { Budget, Claim } from './budget/budget';
import type { Reading } from './budget/counter';
import { ietfHeadersOf } from './budget/ietf-headers';
import type { Policy } from './policy';
import type { Identified } from './stages/call';

interface Header {
  name: string;
  pieces: (string | LimitReference)[];
}

/** A request, and what it needs of the limits that apply to it. */
interface Standing {
  call: Identified;
  claims: readonly Claim[];
  now: number;
}

/** A counter as the server states it. */
interface Shown extends Reading {
  resetInMs: number;
}

const FIELDS: Record<LimitField, (shown: Shown) => number | string> = {
  max: ({ max }) => max,
  used: ({ used, max }) => Math.min(used, max),
  remaining: ({ remaining }) => remaining,
  reset: ({ resetInMs }) => Math.ceil(resetInMs / SECOND_MS),
  resetEpoch: ({ resetAt }) => Math.ceil(resetAt / SECOND_MS),
  resetFraction: ({ resetInMs }) => Math.ceil(resetInMs) / SECOND_MS,
  resetEpochFraction: ({ resetAt }) => Math.ceil(resetAt) / SECOND_MS,
  // As Go prints it, with every smaller unit.
  resetDuration: ({ resetInMs }) =>
    formatDuration(resetInMs)
      .replace(/h(?!\d+m)/, 'h0m')
      .replace(/m$/, 'm0s'),
  resetTime: ({ resetAt }) => wholeSecondFrom(resetAt).toISOString().replace('.000', ''),
  resetDate: ({ resetAt }) => wholeSecondFrom(resetAt).toUTCString(),
};

function wholeSecondFrom(time: number): Date {
  return new Date(Math.ceil(time / SECOND_MS) * SECOND_MS);
}

function compileHeaders(headers: Readonly<Record<string, string>> | undefined): Header[] {
  return Object.entries(lowerCaseNames(headers)).map(([name, text]) => ({
    name,
    pieces: parseLimitHeader(text),
  }));
}

function isConstant({ pieces }: Header): boolean {
  return pieces.every((piece) => typeof piece === 'string');
}

/** Shows a caller the state of its limits, in headers and to templates. */
export class LimitHeaders {
  /** The headers that are plain text, which go on every answer. */
  readonly constant: Record<string, string>;
  private readonly readings: Header[];
  private readonly ofLimit = new Map<string, Header[]>();
  private readonly inIetfForm: Set<Limit>;

  constructor(
    { headers, limits }: Policy,
    private readonly budget: Budget,
  ) {
    const shared = compileHeaders(headers);
    this.constant = Object.fromEntries(
      shared.filter(isConstant).map(({ name, pieces }) => [name, (pieces as string[]).join('')]),
    );
    this.readings = shared.filter((header) => !isConstant(header));
    for (const { limit, headers } of limits) {
      if (headers) this.ofLimit.set(limit.name, compileHeaders(headers));
    }
    this.inIetfForm = new Set(limits.filter(({ ietf }) => ietf).map(({ limit }) => limit));
  }

  headersFor(standing: Standing): Record<string, string> {
    const { claims, now } = standing;
    const headers: Record<string, string> = {};
    this.write(this.readings, standing, headers);
    if (this.inIetfForm.size > 0) {
      Object.assign(
        headers,
        ietfHeadersOf(
          claims.filter(({ meter }) => this.inIetfForm.has(meter.limit)),
          now,
        ),
      );
    }
    if (this.ofLimit.size === 0) return headers;

    // The limit that is closest to refusing comes last, and so keeps any name that is shared.
    const left = (claim: Claim): number => claim.counter.read(now).remaining;
    const shown = claims.filter((claim) => this.ofLimit.has(claim.meter.limit.name));
    shown.sort((one, other) => one.waitMs - other.waitMs || left(other) - left(one));
    for (const claim of shown)
      this.write(this.ofLimit.get(claim.meter.limit.name)!, standing, headers);
    return headers;
  }

  statesFor(standing: Standing): Record<string, LimitState> {
    const states: Record<string, LimitState> = {};
    for (const limit of this.budget.meters.keys()) {
      const shown = this.show(limit, standing);
      if (!shown) continue;
      const read = (field: keyof LimitState): number => Number(FIELDS[field](shown));
      states[limit] = {
        max: read('max'),
        used: read('used'),
        remaining: read('remaining'),
        reset: read('reset'),
        resetEpoch: read('resetEpoch'),
      };
    }
    return states;
  }

  /** The name of a header that tells when this limit resets. */
  resetHeaderOf(limit: string): string | undefined {
    const tellsReset = (piece: string | LimitReference): boolean =>
      typeof piece !== 'string' && piece.limit === limit && piece.field.startsWith('reset');
    const own = [...this.readings, ...(this.ofLimit.get(limit) ?? [])].find(({ pieces }) =>
      pieces.some(tellsReset),
    );
    return (
      own?.name ??
      (this.inIetfForm.has(this.budget.meters.get(limit)!.limit) ? 'ratelimit' : undefined)
    );
  }

  /** A header is left out when one of its limits has no counter for this request. */
  private write(headers: Header[], standing: Standing, into: Record<string, string>): void {
    let limit: string | undefined;
    let shown: Shown | undefined;
    for (const { name, pieces } of headers) {
      let value: string | undefined = '';
      for (const piece of pieces) {
        if (typeof piece === 'string') {
          value += piece;
          continue;
        }
        if (piece.limit !== limit) shown = this.show((limit = piece.limit), standing);
        value = shown && value + String(FIELDS[piece.field as LimitField](shown));
        if (value === undefined) break;
      }
      if (value !== undefined) into[name] = value;
    }
  }

  private show(limit: string, { call, claims, now }: Standing): Shown | undefined {
    const meter = this.budget.meters.get(limit)!;
    const counter =
      claims.find((claim) => claim.meter === meter)?.counter ??
      this.budget.peek(meter, call.routed.target, call.requester, now);
    if (!counter) return undefined;
    const { max, used, remaining, resetAt } = counter.read(now);
    return { max, used, remaining, resetAt: resetAt + call.phase.skewMs, resetInMs: resetAt - now };
  }
}
