import type { RequestHandler } from 'msw';
import { createFetch, type Fetch } from '../doors/fetch';
import { createHandlers } from '../doors/msw';
import { Core } from '../engine/core';
import type { SimulatorStatus } from '../engine/status';
import type { JournalEntry } from '../engine/verdict/exchange';
import {
  filterFindings,
  type Finding,
  type FindingFilter,
  FindingsError,
} from '../engine/verdict/finding';
import { listen, type ListenOptions, type SimulatorServer } from '../node/server/server';
import type { SimulatorOptions } from './options';
import { resolveSetup } from './setup';

/** One simulated API. Its three doors lead to the same state. */
export interface Simulator {
  /** Where `fetch` and `handlers` answer, without a trailing slash. */
  readonly baseUrl: string;
  /** Where they issue tokens, if the provider uses OAuth2. */
  readonly tokenUrl: string | undefined;
  /** For MSW's `setupServer`. The first read loads msw. */
  readonly handlers: RequestHandler[];
  /** A `fetch` that never touches the network. */
  readonly fetch: Fetch;
  /** Serves the API over node:http. */
  readonly listen: (options?: ListenOptions) => Promise<SimulatorServer>;
  /** What `GET /_sim/status` answers. */
  readonly status: () => SimulatorStatus;
  /** As new, with the scenario starting now. */
  readonly reset: () => void;
  /** The latest 10,000 requests. */
  readonly journal: () => JournalEntry[];
  /** What the client has done wrong, in all of its requests. */
  readonly findings: () => Finding[];
  /** Throws a `FindingsError` that lists the findings, if there are any. */
  readonly assertNoFindings: (filter?: FindingFilter) => void;
  /** One self-contained HTML page: requests over time, quotas, scenario steps and findings. */
  readonly report: () => string;
}

/**
 * Compiles a provider package into a simulator. Bad documents throw, with every problem listed.
 *
 * @example
 * ```ts
 * const sim = createSimulator({ provider: 'meraki-dashboard', clock: createFakeClock() });
 * await sim.fetch(`${sim.baseUrl}/organizations`, {
 *   headers: { authorization: 'Bearer sim-api-key' },
 * });
 * ```
 */
export function createSimulator(options: SimulatorOptions): Simulator {
  return withDoors(new Core(resolveSetup(options)));
}

export function withDoors(core: Core): Simulator {
  const { origin, prefix, tokenUrl } = core.setup.address;
  let handlers: RequestHandler[] | undefined;

  const simulator: Omit<Simulator, 'handlers'> = {
    baseUrl: origin + prefix,
    tokenUrl,
    fetch: createFetch(core),
    listen: (options = {}) => listen(core, options),
    status: () => core.status(),
    reset: () => core.reset(),
    journal: () => core.journal(),
    findings: () => core.findings(),
    report: () => core.report(),
    assertNoFindings(filter = {}) {
      const findings = filterFindings(core.findings(), filter);
      if (findings.length > 0) throw new FindingsError(findings);
    },
  };
  // Not enumerable, so that printing or spreading a simulator does not load msw.
  const get = (): RequestHandler[] => (handlers ??= createHandlers(core));
  return Object.defineProperty(simulator, 'handlers', { get }) as Simulator;
}
