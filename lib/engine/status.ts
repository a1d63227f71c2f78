import type { Meter } from './budget/meter';
import type { World } from './world';

/** What `GET /_sim/status` answers. It never shows a credential. */
export interface SimulatorStatus {
  provider: string;
  version: string;
  routes: string[];
  requests: number;
  time: string;
  scenario: string;
  stats: {
    requests: number;
    served: number;
    rate_limited: { quota_exhausted: number; rate: number; concurrency: number };
    injected_errors: number;
    tokens_issued: number;
    dropped: number;
    logged_out: number;
    open_sessions: number;
    /** Requests by route, for the routes that had any. */
    routes: Record<string, number>;
  };
  quotas: {
    limit: string;
    scope: string;
    max: number;
    used: number;
    remaining: number;
    reset_at: string;
  }[];
}

export interface Totals {
  requests: number;
  served: number;
  refusedBy: { quota: number; rate: number; concurrency: number };
  injectedErrors: number;
  dropped: number;
  loggedOut: number;
}

export function createTotals(): Totals {
  const refusedBy = { quota: 0, rate: 0, concurrency: 0 };
  return { requests: 0, served: 0, refusedBy, injectedErrors: 0, dropped: 0, loggedOut: 0 };
}

export function statusOf(world: World): SimulatorStatus {
  const now = world.catchUp();
  const { totals, accessTokens } = world;
  const { contents, scenario } = world.setup;
  const { quota, rate, concurrency } = totals.refusedBy;
  const routes = world.targets.map(
    ({ method, fullPath, requests }) => [`${method} ${fullPath}`, requests] as const,
  );
  const hasSessions = contents.provider.spec.auth?.type === 'session_login';

  return {
    provider: contents.provider.metadata.name,
    version: contents.provider.metadata.version,
    routes: routes.map(([name]) => name),
    requests: totals.requests,
    time: new Date(now).toISOString(),
    scenario: scenario.name,
    stats: {
      requests: totals.requests,
      served: totals.served,
      rate_limited: { quota_exhausted: quota, rate, concurrency },
      injected_errors: totals.injectedErrors,
      tokens_issued: accessTokens.issuedCount,
      dropped: totals.dropped,
      logged_out: totals.loggedOut,
      open_sessions: hasSessions ? accessTokens.countValid() : 0,
      routes: Object.fromEntries(routes.filter(([, requests]) => requests > 0)),
    },
    quotas: quotasOf(world).flatMap((meter) => quotaRows(meter, now, world.redact)),
  };
}

export function quotasOf({ budget }: World): Meter[] {
  return [...budget.meters.values()].filter(({ limit }) => limit.kind === 'quota');
}

/** A quota that nobody has used yet shows what a newcomer would find. */
function quotaRows(
  meter: Meter,
  now: number,
  redact: (text: string) => string,
): SimulatorStatus['quotas'] {
  const isScoped = meter.limit.scope?.by?.some((part) => part !== 'instance');
  const unused = [[isScoped ? '*' : 'instance', meter.createCounter(now)] as const];
  return (meter.counters.size > 0 ? [...meter.counters] : unused).map(([scope, counter]) => {
    const { max, used, remaining, resetAt } = counter.read(now);
    return {
      limit: meter.limit.name,
      scope: redact(scope),
      max,
      used,
      remaining,
      reset_at: new Date(resetAt).toISOString(),
    };
  });
}
