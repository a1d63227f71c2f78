import { type Exchange, follows, identityOf, type Moment, nameOf, type Outcome } from '../exchange';
import { type Breach, createMemory, formatSeconds, LONGEST_PAUSE_MS, type Watcher } from './rule';

const FAILURES = new Set<Outcome>([
  'rate_limited',
  'injected_error',
  'fixture_error',
  'dropped',
  'cut',
  'aborted',
]);

/** Pauses this short show the fault sooner. Longer ones need more attempts to be told from jitter. */
const TIGHT = { pauseMs: 100, attempts: 5 };
const STEADY = { growth: 1.25, attempts: 8 };

/** What a real clock adds to a pause that was not meant to be one. */
const NOISE_MS = 20;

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
    if (!hasFailed(exchange)) {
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

/** A credential that is refused has a rule of its own. */
function hasFailed({ moment: { entry }, credential }: Exchange): boolean {
  const { outcome, status = 0 } = entry;
  if (outcome === 'auth_failed') return credential === undefined;
  return FAILURES.has(outcome) || status >= 500 || status === 429;
}

function judge(attempts: Moment[]): Breach | undefined {
  const pauses = attempts
    .slice(1)
    .map((attempt, index) => attempt.entry.time - attempts[index]!.answeredAt);
  const longest = Math.max(...pauses);
  const [first = 0, second = 0] = pauses;
  const isTight =
    attempts.length === TIGHT.attempts &&
    longest <= TIGHT.pauseMs &&
    !doubles(first, pauses.at(-1)!);
  const isSteady =
    attempts.length === STEADY.attempts &&
    longest > TIGHT.pauseMs &&
    longest <= STEADY.growth * Math.max(first, second) &&
    !doubles(first, second);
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

function doubles(earlierMs: number, laterMs: number): boolean {
  return laterMs >= 2 * earlierMs && laterMs - earlierMs > NOISE_MS;
}
