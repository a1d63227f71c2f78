import { type Exchange, follows, identityOf, IN_FLIGHT_MS, type Moment, nameOf } from '../exchange';
import { type Breach, createMemory, formatSeconds, type Watcher } from './rule';

interface Wait {
  refusal: Moment;
  until: number;
  header: string;
  /** Another request in the scope, so soon after the refusal that it may have been on its way. */
  doubtful?: Moment;
}

export class EarlyRetry implements Watcher {
  private readonly byRequest = createMemory<Wait>();
  private readonly byScope = createMemory<Wait>();
  private latestUntil = -Infinity;

  /** `toleranceMs` forgives a real timer that fires a little early. */
  constructor(private readonly toleranceMs: number) {}

  observe(exchange: Exchange): Breach | undefined {
    const breach = exchange.moment.entry.time < this.latestUntil ? this.judge(exchange) : undefined;
    if (exchange.announced) this.remember(exchange, exchange.announced);
    return breach;
  }

  private judge(exchange: Exchange): Breach | undefined {
    const { moment, counters } = exchange;
    const isBinding = (wait: Wait): boolean =>
      moment.entry.time < wait.until && follows(wait.refusal, moment);

    // A retry answers to the wait that it was given, though a later refusal may have named a longer one.
    const own = this.byRequest.get(requestKey(exchange));
    if (own && isBinding(own))
      return breachOf(own, moment, 'retried', 'Wait as long as the answer says.');
    if (own && moment.entry.time - own.until < 1000) return undefined;

    for (const { limit, scope } of counters) {
      const wait = this.byScope.get(`${limit} ${scope}`);
      if (!wait || !isBinding(wait)) continue;
      const isLate = moment.entry.time - wait.refusal.answeredAt > IN_FLIGHT_MS;
      if (isLate || (wait.doubtful && follows(wait.doubtful, moment))) {
        return breachOf(
          wait,
          moment,
          'was sent',
          `Hold every request under the limit "${limit}" until then.`,
        );
      }
      wait.doubtful ??= moment;
    }
    return undefined;
  }

  private remember(
    exchange: Exchange,
    { waitMs, header }: NonNullable<Exchange['announced']>,
  ): void {
    const refusal = exchange.moment;
    const wait = { refusal, until: refusal.answeredAt + waitMs - this.toleranceMs, header };
    this.latestUntil = Math.max(this.latestUntil, wait.until);
    this.byRequest.set(requestKey(exchange), wait);

    for (const { limit, scope, refused } of exchange.counters) {
      const earlier = this.byScope.get(`${limit} ${scope}`);
      const isOver = !earlier || earlier.until <= refusal.answeredAt;
      if (refused && isOver) this.byScope.set(`${limit} ${scope}`, { ...wait });
    }
  }
}

function requestKey(exchange: Exchange): string {
  return `${exchange.caller} ${identityOf(exchange)}`;
}

function breachOf({ refusal, header }: Wait, moment: Moment, verb: string, fix: string): Breach {
  const subject = nameOf(moment.entry);
  const gap = formatSeconds(moment.entry.time - refusal.answeredAt);
  return {
    rule: 'early-retry',
    subject,
    message: `${subject} ${verb} ${gap} after ${header}. ${fix}`,
    evidence: [refusal, moment],
  };
}
