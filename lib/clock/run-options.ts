import { DAY_MS, type Duration, toMilliseconds } from '../base/time/duration';

export interface RunOptions {
  /** Seeds `Math.random` for the run, so that a client's jitter is the same every time. */
  seed?: number;
  /** `false` leaves `Date` and the global timers alone, for code that is handed the clock. */
  install?: boolean;
  /** The most simulated time that the run may take. Default: 400 days. */
  timeLimit?: Duration;
  /** The most timers that the run may fire. Default: 1,000,000. */
  timerLimit?: number;
  /** Real time to wait for outside events once no timer is left. Default: 1 second. */
  patience?: Duration;
  /** Real time to wait for the next request of a child process or a worker. Default: 2 minutes. */
  childPatience?: Duration;
}

export interface RunLimits {
  timeLimitMs: number;
  timerLimit: number;
  patienceMs: number;
  childPatienceMs: number;
}

export function limitsOf(options: RunOptions): RunLimits {
  return {
    timeLimitMs: toMilliseconds(options.timeLimit ?? 400 * DAY_MS),
    timerLimit: options.timerLimit ?? 1_000_000,
    patienceMs: toMilliseconds(options.patience ?? 1000),
    childPatienceMs: toMilliseconds(options.childPatience ?? 120_000),
  };
}
