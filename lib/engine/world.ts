import { Inventory } from '../backends/fixtures/inventory';
import { RenderCache } from '../backends/fixtures/render-cache';
import { ServedRoute } from '../backends/fixtures/served-route';
import { Templates } from '../backends/fixtures/templates';
import { createDraw } from '../base/seeds/draws';
import { isSteerable } from '../base/time/clock';
import { parseDuration } from '../base/time/duration';
import { type ErrorRules, errorRulesOf } from '../formats/error-semantics';
import type { Setup } from '../simulator/setup';
import { Answers } from './answers';
import { authorizationReader } from './auth/authorization';
import type { AuthScheme } from './auth/scheme';
import { selectScheme } from './auth/select-scheme';
import { TokenStore } from './auth/token-store';
import { Budget } from './budget/budget';
import type { Drain } from './budget/external-use';
import { capacityOf } from './budget/meter';
import type { Target } from './call';
import { LimitHeaders } from './limit-headers';
import { createRedaction } from './redaction';
import { Router } from './router';
import { type Phase, Timeline } from './scenario/timeline';
import { createTotals } from './status';
import { Verdict } from './verdict/verdict';

const DEFAULT_TOKEN_LIFETIME = '10m';
const DEFAULT_REFRESH_LIFETIME = '720h';
const REAL_TIMER_TOLERANCE_MS = 20;

/** All that a simulator remembers. A reset makes a new one. */
export class World {
  readonly totals = createTotals();
  readonly rules: ErrorRules;
  readonly answers: Answers;
  readonly timeline: Timeline;
  readonly budget: Budget;
  readonly limitHeaders: LimitHeaders;
  readonly accessTokens: TokenStore;
  readonly scheme: AuthScheme;
  readonly targets: Target[];
  readonly router: Router<Target>;
  readonly verdict: Verdict;
  readonly redact: (text: string) => string;
  phase!: Phase;
  latestTime = -Infinity;
  private readonly inventory: Inventory;
  private date = { second: NaN, text: '' };

  constructor(readonly setup: Setup) {
    const { contents, clock, seed } = setup;
    const { spec } = contents.simulation;
    const startedAt = clock.now();

    this.rules = errorRulesOf(contents.provider.spec);
    this.answers = new Answers(spec.errors ?? {}, this.rules);
    this.timeline = new Timeline(setup.scenario.steps, startedAt, seed);
    this.budget = new Budget(contents.provider.spec.limits ?? [], (limit) => this.drainsOf(limit));
    this.limitHeaders = new LimitHeaders(spec, this.budget);
    this.inventory = new Inventory(setup.sets, seed);

    this.accessTokens = this.tokenStore(
      'access',
      spec.auth?.tokenLifetime ?? DEFAULT_TOKEN_LIFETIME,
    );
    const services = {
      accessTokens: this.accessTokens,
      refreshTokens: this.tokenStore(
        'refresh',
        spec.auth?.refresh?.lifetime ?? DEFAULT_REFRESH_LIFETIME,
      ),
      bearerTokenOf: authorizationReader(spec.auth?.schemes ?? ['Bearer']),
    };
    this.scheme = selectScheme(contents, services, setup.authPlugins);

    this.targets = [...this.authTargets(), ...this.routeTargets()];
    this.router = new Router(this.targets.flatMap((target) => this.pathsOf(target)));
    this.redact = createRedaction(spec.auth);
    this.verdict = new Verdict({
      startedAt,
      timerToleranceMs: isSteerable(clock) ? 0 : REAL_TIMER_TOLERANCE_MS,
      redact: this.redact,
    });
    this.catchUp();
  }

  /** Applies each step that has started or ended since the last call, at its own time. Gives the time. */
  catchUp(): number {
    const now = (this.latestTime = this.setup.clock.now());
    for (let phase; (phase = this.timeline.nextPhase(now));) {
      this.phase = phase;
      if (phase.expiresTokens) this.accessTokens.expireAll();
      this.inventory.resize(phase.resizes);
      for (const [name, meter] of this.budget.meters) {
        meter.resize(capacityOf(meter.limit, phase.limits.get(name)), phase.start);
      }
    }
    return now;
  }

  httpDate(time: number): string {
    const second = Math.floor(time / 1000);
    if (second !== this.date.second) this.date = { second, text: new Date(time).toUTCString() };
    return this.date.text;
  }

  private tokenStore(kind: string, lifetime: string): TokenStore {
    const { clock, seed } = this.setup;
    return new TokenStore(
      parseDuration(lifetime),
      () => clock.now(),
      createDraw(seed, kind, 'tokens'),
    );
  }

  private drainsOf(limit: string): Drain[] {
    return this.timeline.steps.flatMap(({ step: { externalConsumption: use }, start, end }) =>
      use?.limit === limit ? [{ start, end, ratePerHour: use.ratePerHour }] : [],
    );
  }

  private authTargets(): Target[] {
    return (this.scheme.endpoints ?? []).map((auth) => {
      const { method, path } = auth;
      const fullPath = auth.fromRoot ? path : this.setup.address.prefix + path;
      return { method, path, fullPath, isAuth: true, auth, requests: 0 };
    });
  }

  private routeTargets(): Target[] {
    const { contents, address } = this.setup;
    const replies = new RenderCache(this.inventory);
    const services = {
      templates: Templates.of(contents.files),
      cache: new RenderCache(this.inventory, replies),
      replies,
    };
    return contents.simulation.spec.routes.map((route) => {
      const { method = 'GET', path } = route;
      const served = new ServedRoute(route, contents, services);
      return {
        method,
        path,
        fullPath: address.prefix + path,
        isAuth: false,
        route: served,
        requests: 0,
      };
    });
  }

  /** The route `/` also answers at the bare base path. */
  private pathsOf(target: Target): { method: string; path: string; target: Target }[] {
    const { prefix, answersAtRoot } = this.setup.address;
    const paths = [target.fullPath];
    if (target.fullPath === `${prefix}/` && prefix !== '') paths.push(prefix);
    if (answersAtRoot) paths.push(target.path);
    return paths.map((path) => ({ method: target.method, path, target }));
  }
}
