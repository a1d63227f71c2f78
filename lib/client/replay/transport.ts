import { lowerCaseNames } from '../../base/http/http';
import type { Clock } from '../../base/time/clock';
import { SECOND_MS } from '../../base/time/duration';
import { defaultBurst } from '../../base/time/rate';
import { TokenBucket } from '../../base/time/token-bucket';
import { attempt, type OutboundFetch } from './attempt';
import { type OutboundRequest, type ReplayResponse, responseOf, retryAfterOf } from './response';

/** Leave to make one attempt. */
export interface Pass {
  /** Added to the attempt: credentials, for one, which may have changed during the wait. */
  headers?: Readonly<Record<string, string>>;
  /** Called when the attempt is over; without a response if it was cancelled. */
  done?(response: ReplayResponse | undefined): void;
}

export interface SendOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Awaited before each attempt, in place of the per-host rate limit. */
  gate?: (request: OutboundRequest) => Promise<Pass>;
  /** The milliseconds to wait before another attempt, or undefined for none. Replaces the backoff. */
  retry?: (response: ReplayResponse, attemptsMade: number) => number | undefined;
}

export interface TransportSettings {
  clock: Clock;
  fetch: OutboundFetch;
  rate: number;
  maxBody: number;
  timeoutMs: number;
  maxRetryAfterMs: number;
  userAgent: string;
}

const ATTEMPTS = 4;

/** 1, 2 and 4 seconds; undefined once the attempts have run out. */
export function backoffMs(attemptsMade: number): number | undefined {
  return attemptsMade < ATTEMPTS ? SECOND_MS * 2 ** (attemptsMade - 1) : undefined;
}

/** Sends single requests: a gate, an attempt, and a decision whether to try again. */
export class Transport {
  private readonly buckets = new Map<string, TokenBucket>();

  constructor(private readonly settings: TransportSettings) {}

  async send(request: OutboundRequest, options: SendOptions = {}): Promise<ReplayResponse> {
    const { clock, userAgent } = this.settings;
    const { signal, timeoutMs = this.settings.timeoutMs, retry = this.backOff } = options;
    if (!URL.canParse(request.url)) return responseOf({ error: 'the URL is malformed' });

    for (let attemptsMade = 1; ; attemptsMade++) {
      const pass = await (options.gate?.(request) ?? this.takeToken(request, signal));
      const headers = {
        'user-agent': userAgent,
        ...lowerCaseNames(request.headers),
        ...lowerCaseNames(pass.headers),
      };
      let response: ReplayResponse | undefined;
      try {
        response = await attempt({ ...request, headers }, { ...this.settings, timeoutMs, signal });
      } finally {
        pass.done?.(response);
      }

      const waitMs = retry(response, attemptsMade);
      if (waitMs === undefined) return response;
      if (waitMs > 0) await clock.sleep(waitMs, signal);
    }
  }

  /** The token is taken at once, into debt if need be, so that waiters leave in the order they came. */
  private async takeToken(
    { url }: OutboundRequest,
    signal: AbortSignal | undefined,
  ): Promise<Pass> {
    const { clock, rate } = this.settings;
    const now = clock.now();
    const { hostname, port, protocol } = new URL(url);
    const host = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    if (!this.buckets.has(host))
      this.buckets.set(host, new TokenBucket(rate, defaultBurst(rate), now));

    const bucket = this.buckets.get(host)!;
    const waitMs = bucket.waitMs(now, 1);
    bucket.take(now, 1);
    if (waitMs > 0) await clock.sleep(waitMs, signal);
    return {};
  }

  private readonly backOff = (
    response: ReplayResponse,
    attemptsMade: number,
  ): number | undefined => {
    const waitMs = backoffMs(attemptsMade);
    if (waitMs === undefined || ![0, 429, 503].includes(response.status)) return undefined;
    const asked = retryAfterOf(response, this.settings.clock.now());
    return asked === undefined ? waitMs : Math.min(asked, this.settings.maxRetryAfterMs);
  };
}
