import type { ServedRoute } from '../backends/fixtures/served-route';
import type { PlainReply, PlainRequest } from '../base/http/http';
import type { AuthEndpoint } from './auth/scheme';
import type { Claim } from './budget/budget';
import type { Endpoint, Requester } from './budget/selection';
import type { BadPageRequest, PageRequest } from './pagination/page-request';
import type { Phase } from './scenario/timeline';
import type { Exchange, JournalEntry, Outcome } from './verdict/exchange';

/** What a path leads to: a route of the API, or a token, login or logout endpoint. */
export interface Target extends Endpoint {
  /** The path with the base path before it. */
  fullPath: string;
  route?: ServedRoute;
  auth?: AuthEndpoint;
  requests: number;
}

/** A body that does not arrive whole and at once. */
export interface Interruption {
  kind: 'cut' | 'stall';
  afterBytes: number;
  /** A stall without it lasts for ever. */
  resumeAfterMs?: number;
}

const NO_CLAIMS: readonly Claim[] = [];

/** One request on its way through the simulator. Each step adds what it has learned. */
export class Call {
  readonly entry: JournalEntry;
  target: Target | undefined;
  requester: Requester | undefined;
  credential: string | undefined;
  claims = NO_CLAIMS;
  /** The counters as they stood once the limits had decided. */
  counters: Exchange['counters'] = [];
  limitHeaders: Record<string, string> | undefined;
  asked: PageRequest | BadPageRequest | undefined;
  /** What only the verdict needs. */
  notes: Pick<Exchange, 'announced' | 'page' | 'grant' | 'staleRefreshToken'> = {};
  /** Undefined when the connection is dropped. */
  reply: PlainReply | undefined;
  interruption: Interruption | undefined;

  constructor(
    id: number,
    readonly request: PlainRequest,
    public now: number,
    readonly phase: Phase,
  ) {
    this.entry = {
      id,
      time: now,
      method: request.method,
      path: request.path,
      route: undefined,
      vars: {},
      auth: undefined,
      outcome: 'aborted',
      status: undefined,
      limit: undefined,
      pageStart: undefined,
      steps: phase.steps,
    };
  }

  /** The present time as the server states it. */
  get serverNow(): number {
    return this.now + this.phase.skewMs;
  }

  end(outcome: Outcome, reply?: PlainReply): this {
    this.entry.outcome = outcome;
    this.entry.status = reply?.status;
    this.reply = reply;
    return this;
  }
}
