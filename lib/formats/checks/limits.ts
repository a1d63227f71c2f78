import { parseDuration } from '../../base/time/duration';
import { defaultBurst, parseRate } from '../../base/time/rate';
import { compileCost } from '../cost-expression';
import type { LimitKind, Limit, QuotaWindow } from '../kinds/limits';
import type { Place } from '../place';

const FIELDS: Record<LimitKind, { needs: (keyof Limit)[]; takes: (keyof Limit)[] }> = {
  rate: { needs: ['rate'], takes: ['burst', 'costs', 'cost', 'finalCost', 'countsRefused'] },
  concurrency: { needs: ['max'], takes: [] },
  quota: {
    needs: ['max', 'window'],
    takes: ['initialMax', 'sync', 'costs', 'cost', 'finalCost', 'countsRefused'],
  },
};
const KIND_FIELDS = new Set(
  Object.values(FIELDS).flatMap(({ needs, takes }) => [...needs, ...takes]),
);

export function checkLimits(limits: Limit[] | undefined, place: Place): void {
  place.needsDistinct(limits, (limit) => limit.name);
  place.each(limits, checkLimit);
}

function checkLimit(limit: Limit, place: Place): void {
  const { needs, takes } = FIELDS[limit.kind];
  for (const field of KIND_FIELDS) {
    if (limit[field] === undefined) {
      if (needs.includes(field)) place.report(`a ${limit.kind} limit needs "${field}"`);
    } else if (!needs.includes(field) && !takes.includes(field)) {
      place.at(field).report(`has no meaning for a ${limit.kind} limit`, 'key');
    }
  }
  if (limit.max === 'auto' && limit.initialMax === undefined) {
    place.at('max').report('auto is for quotas, and needs an initialMax');
  }
  for (const field of ['cost', 'finalCost'] as const) {
    const cost = limit[field];
    if (typeof cost === 'string') place.at(field).attempt(() => compileCost(cost));
    else if (cost !== undefined && typeof cost !== 'function') {
      place
        .at(field)
        .report("must be a function, or an expression in quotes such as 'size(request.text) / 4'");
    }
  }
  if (limit.window) checkWindow(limit.window, place.at('window'));

  if (limit.rate === undefined) return;
  const burst = limit.burst ?? defaultBurst(parseRate(limit.rate));
  place.at('costs').each(limit.costs, ({ cost }, at) => {
    if (cost > burst) at.report(`a cost of ${cost} never fits in a burst of ${burst}; raise burst`);
  });
}

function checkWindow(window: QuotaWindow, place: Place): void {
  place.needsOneOf(window, ['rolling', 'fromFirstRequest', 'period']);
  for (const field of ['rolling', 'fromFirstRequest'] as const) {
    const length = window[field];
    const at = place.at(field);
    if (length !== undefined && at.attempt(() => parseDuration(length) < 1)) {
      at.report('must be at least 1ms');
    }
  }
  if (window.timezone !== undefined && !isTimeZone(window.timezone)) {
    place
      .at('timezone')
      .report(`"${window.timezone}" is not an IANA time zone, such as Europe/Paris`);
  }
}

function isTimeZone(timeZone: string): boolean {
  // The first use of Intl costs a process 15 ms, which the common case can do without.
  if (timeZone === 'UTC') return true;
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}
