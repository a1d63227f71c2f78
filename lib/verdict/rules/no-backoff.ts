import { type Exchange, follows, identityOf, type Moment, nameOf, type Outcome } from '../exchange';
import { type Breach, createMemory, formatSeconds, type Watcher } from './rule';

const FAILURES = new Set<Outcome>([
  'rate_limited',
  'injected_error',
  'fixture_error',
  'dropped',
  'cut',
]);

/** A longer pause is a poller's next round, and no retry. */
const LONGEST_PAUSE_MS = 10_000;
/** Pauses this short show the fault sooner. Longer ones need more attempts to be told from jitter. */
const TIGHT = { pauseMs: 100, attempts: 5 };
const STEADY = { growth: 1.25, attempts: 8 };

interface Streak {
  attempts: Moment[];
  /** When the wait that the last answer asked for ends. */
  welcomeAt: number;
}

export class NoBackoff implements Watcher {
  private readonly streaks = createMemory<Streak>();
  private latestFailureAt = -Infinity;

  observe(exchange: Exchange): Breach | undefined {
    const { moment, announced } = exchange;
    if (!FAILURES.has(moment.entry.outcome)) {
      const mayEndStreak = moment.entry.time - this.latestFailureAt <= LONGEST_PAUSE_MS;
      if (mayEndStreak) this.streaks.delete(identityOf(exchange));
      return undefined;
    }
    this.latestFailureAt = moment.answeredAt;

    const key = identityOf(exchange);
    const streak = this.streaks.get(key);
    const previous = streak?.attempts.at(-1);
    if (previous && !follows(previous, moment)) return undefined;

    const isRetry =
      previous &&
      moment.entry.time - previous.answeredAt <= LONGEST_PAUSE_MS &&
      moment.entry.time < streak!.welcomeAt;
    // The first attempts stay, since a backoff that has reached its cap is judged against them.
    const attempts = isRetry ? [...streak!.attempts.slice(0, STEADY.attempts), moment] : [moment];
    const welcomeAt = announced?.waitMs
      ? moment.answeredAt + announced.waitMs - TIGHT.pauseMs
      : Infinity;
    this.streaks.set(key, { attempts, welcomeAt });
    return judge(attempts);
  }
}

function judge(attempts: Moment[]): Breach | undefined {
  const pauses = attempts
    .slice(1)
    .map((attempt, index) => attempt.entry.time - attempts[index]!.answeredAt);
  const longest = Math.max(...pauses);
  const isTight = attempts.length === TIGHT.attempts && longest <= TIGHT.pauseMs;
  const isSteady =
    attempts.length === STEADY.attempts &&
    longest > TIGHT.pauseMs &&
    longest <= STEADY.growth * Math.max(pauses[0]!, pauses[1]!);
  if (!isTight && !isSteady) return undefined;

  const subject = nameOf(attempts[0]!.entry);
  return {
    rule: 'no-backoff',
    subject,
    message:
      `${subject} failed ${attempts.length} times in a row, with pauses of at most ` +
      `${formatSeconds(longest)} that did not grow. Double the pause after each failure.`,
    evidence: attempts,
  };
}
