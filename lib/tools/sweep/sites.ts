import type { JournalEntry, Outcome } from '../../engine/verdict/exchange';
import type { RequestChoice } from '../../formats/kinds/scenario';
import type { Route } from '../../formats/kinds/simulation';
import type { Site } from './catalogue';

export type Position = 'first' | 'middle' | 'last';

export interface PlacedSite extends Site {
  at: Position;
  entry: JournalEntry;
}

/** The first, the middle and the last API request that the clean run got an answer to. */
export function chooseSites(journal: JournalEntry[], routes: readonly Route[]): PlacedSite[] {
  const entries = journal.filter((entry) => entry.route !== undefined && !entry.auth);
  entries.sort((left, right) => left.id - right.id);
  const served = entries.filter((entry) => entry.outcome === 'served');

  const positions = new Map<JournalEntry | undefined, Position>([
    [served[Math.floor(served.length / 2)], 'middle'],
    [served.at(-1), 'last'],
    [served[0], 'first'],
  ]);
  return served.flatMap((entry) => {
    const at = positions.get(entry);
    return at ? [{ at, entry, ...siteOf(entry, entries, routes) }] : [];
  });
}

function siteOf(entry: JournalEntry, entries: JournalEntry[], routes: readonly Route[]): Site {
  const routeOf = ({ route: path, method }: JournalEntry): Route => {
    const onPath = routes.filter((route) => route.path === path);
    const withMethod = (wanted: string): Route | undefined =>
      onPath.find((route) => (route.method ?? 'GET') === wanted);
    return withMethod(method) ?? withMethod('GET')!;
  };
  const route = routeOf(entry);
  const upToIt = entries.filter((other) => other.id <= entry.id && routeOf(other) === route);
  const counting = (...stopped: Outcome[]): RequestChoice => ({
    routes: [route.path],
    methods: [route.method ?? 'GET'],
    nth: upToIt.filter(({ outcome }) => !stopped.includes(outcome)).length,
  });
  return {
    route,
    time: entry.time,
    onArrival: counting(),
    onceAuthenticated: counting('auth_failed'),
    onceAdmitted: counting('auth_failed', 'rate_limited', 'aborted'),
  };
}
