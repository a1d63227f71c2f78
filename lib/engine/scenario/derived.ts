import { HOUR_MS, parseDuration } from '../../base/time/duration';
import { parseRate } from '../../base/time/rate';
import { errorRulesOf } from '../../formats/error-semantics';
import type { Limit } from '../../formats/kinds/limits';
import type { ProviderSpec } from '../../formats/kinds/provider';
import type { LimitOverride, ScenarioStep } from '../../formats/kinds/scenario';

const TIGHTENING = 10;
const EXTERNAL_SHARE = 0.25;
const HOURS_IN = { minute: 1 / 60, hour: 1, day: 24, week: 7 * 24, month: 30 * 24 };

/** The scenarios that every provider has. A package's own scenario of the same name wins. */
export const DERIVED_SCENARIOS = new Map<string, (provider: ProviderSpec) => ScenarioStep[]>([
  ['default', () => []],
  ['quota-tight', quotaTight],
  ['bad-day', badDay],
]);

function maxOf(limit: Limit): number {
  return limit.max === 'auto' ? limit.initialMax! : limit.max!;
}

function windowHoursOf({ window = {} }: Limit): number {
  if (window.period) return HOURS_IN[window.period];
  return parseDuration(window.rolling ?? window.fromFirstRequest!) / HOUR_MS;
}

function quotasOf({ limits = [] }: ProviderSpec): Limit[] {
  return limits.filter((limit) => limit.kind === 'quota');
}

function quotaTight(provider: ProviderSpec): ScenarioStep[] {
  const quotas = quotasOf(provider);
  const limits = quotas.length > 0 ? quotas : (provider.limits ?? []);
  if (limits.length === 0) return [];
  return [{ limits: Object.fromEntries(limits.map((limit) => [limit.name, tighten(limit)])) }];
}

function tighten(limit: Limit): LimitOverride {
  if (limit.kind !== 'rate') return { max: Math.ceil(maxOf(limit) / TIGHTENING) };
  const perHour = (parseRate(limit.rate!) * 3600) / TIGHTENING;
  return { rate: `${Number(perHour.toPrecision(6))}/h` };
}

function badDay(provider: ProviderSpec): ScenarioStep[] {
  const { retryable } = errorRulesOf(provider);
  const steps: ScenarioStep[] = [
    { at: '2h', for: '2h', latency: { p50: '800ms', p99: '5s' } },
    {
      at: '3h',
      for: '20m',
      errors: { status: retryable.includes(503) ? 503 : retryable[0], ratio: 0.3 },
    },
    { at: '6h', for: '10m', outage: true },
    { at: '8h', tokenExpiry: true },
  ];
  const [longest] = quotasOf(provider).sort(
    (left, right) => windowHoursOf(right) - windowHoursOf(left),
  );
  if (!longest) return steps;
  const ratePerHour = (maxOf(longest) * EXTERNAL_SHARE) / windowHoursOf(longest);
  return [{ externalConsumption: { limit: longest.name, ratePerHour } }, ...steps];
}
