import { formatCount } from '../base/bounds';
import { TapyrSimError } from '../base/errors';
import { createDraw } from '../base/seeds/draws';
import { abortableWait, type Clock, type SteerableClock } from '../base/time/clock';
import { DAY_MS, type Duration, formatDuration, toMilliseconds } from '../base/time/duration';
import { nextTurn, realElapsedMs, realPause } from '../base/time/real-time';
import { installGlobals } from './fake-globals';
import type { FakeTimeout, TimerHost } from './fake-timeout';
import { type ClockPlatform, type RealWork, WEB_PLATFORM } from './platform';
import { replace } from './replace';
import { startTimeOf } from './start-time';
import { type Timer, TimerQueue } from './timer-queue';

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
}

/** A clock that moves only when told to. */
export interface FakeClock extends Clock {
  /** Moves time forward and fires the timers that fall due, in order, letting each one's work finish. */
  advance(duration: Duration): Promise<void>;
  /** Makes `Date` and the global timers follow this clock, until the returned function is called. */
  install(): () => void;
  /**
   * Runs a job with the clock installed, and jumps to the next timer whenever all is idle.
   * A job that can never finish ends in an error that says what it waits for.
   */
  run<T>(job: () => T | Promise<T>, options?: RunOptions): Promise<T>;
  /** Keeps time still until real work that the clock cannot see, such as a child process, is done. */
  hold<T>(work: Promise<T>): Promise<T>;
}

/** A run that cannot finish. */
export class StuckRunError extends TapyrSimError {
  override name = 'StuckRunError';
}

const LATEST_TIME = Date.UTC(9999, 11, 31);

/** Turns of the event loop without a timer set or cleared, after which all is taken to be idle. */
const QUIET_TURNS = 4;

class SteppedClock implements FakeClock, SteerableClock, TimerHost {
  readonly queue = new TimerQueue();
  readonly numbered = new Map<number, FakeTimeout>();
  private readonly background: RealWork;
  private readonly notes = new Set<{ description: string }>();
  private readonly runs = new Set<(error: Error) => void>();
  /** False for as long as no client could have waited on this clock. */
  hasBeenUsed = false;
  private holds = 0;
  private installs = 0;
  private advances = 0;
  private uninstall: (() => void) | undefined;

  constructor(
    private time: number,
    readonly platform: ClockPlatform,
  ) {
    this.background = platform.realWork();
  }

  now = (): number => this.time;

  sleep = async (duration: Duration, signal?: AbortSignal): Promise<void> => {
    const delayMs = Math.ceil(toMilliseconds(duration));
    const label = `clock.sleep(${formatDuration(delayMs)})`;
    return abortableWait((fire) => {
      const timer = this.queue.add({ dueAt: this.time + delayMs, label, fire });
      return () => this.queue.remove(timer);
    }, signal);
  };

  advance = async (duration: Duration): Promise<void> => {
    const target = this.time + Math.ceil(toMilliseconds(duration));
    if (target > LATEST_TIME) throw new TapyrSimError('the clock cannot move past the year 9999');
    this.advances++;
    try {
      await this.idle();
      while (this.queue.next && this.queue.next.dueAt <= target) {
        this.fire(this.queue.next);
        await this.idle();
      }
    } finally {
      this.advances--;
    }
    this.time = Math.max(this.time, target);
    this.hasBeenUsed = true;
  };

  install = (): (() => void) => {
    this.uninstall ??= installGlobals(this);
    this.installs++;
    this.hasBeenUsed = true;
    let restored = false;
    return () => {
      if (restored) return;
      restored = true;
      if (--this.installs > 0) return;
      this.uninstall?.();
      this.uninstall = undefined;
    };
  };

  hold = async <T>(work: Promise<T>): Promise<T> => {
    this.holds++;
    try {
      return await work;
    } finally {
      this.holds--;
    }
  };

  run = async <T>(job: () => T | Promise<T>, options: RunOptions = {}): Promise<T> => {
    if (typeof job !== 'function') {
      throw new TapyrSimError('clock.run takes a function, as in clock.run(() => client.sync())');
    }
    this.hasBeenUsed = true;
    const cleanUps = options.install === false ? [] : [this.install()];
    if (options.seed !== undefined) {
      cleanUps.push(replace(Math, { random: createDraw(options.seed, 'Math.random') }));
    }
    if (this.runs.size === 0) cleanUps.push(this.background.watch());

    let settled = false;
    const outcome = new Promise<T>((resolve, reject) => {
      this.runs.add(reject);
      cleanUps.push(() => this.runs.delete(reject));
      Promise.resolve(job()).then(resolve, reject);
    });
    const settle = (): void => void (settled = true);
    outcome.then(settle, settle);

    try {
      await this.driveUntil(() => settled, options);
      return await outcome;
    } finally {
      for (const cleanUp of cleanUps) cleanUp();
    }
  };

  isInUse(): boolean {
    return this.installs + this.advances + this.runs.size > 0;
  }

  /** Names a wait that has no timer, for the error of a stuck run. Returns the way to withdraw it. */
  noteWait(description: string): () => void {
    const note = { description };
    this.notes.add(note);
    return () => this.notes.delete(note);
  }

  /** Ends the runs in progress, even if their jobs catch every error. */
  failRuns(error: Error): void {
    for (const fail of this.runs) fail(error);
  }

  private async driveUntil(isSettled: () => boolean, options: RunOptions): Promise<void> {
    const timeLimitMs = toMilliseconds(options.timeLimit ?? 400 * DAY_MS);
    const timerLimit = options.timerLimit ?? 1_000_000;
    const patienceMs = toMilliseconds(options.patience ?? 1000);
    const deadline = this.time + timeLimitMs;
    let lastActiveAt = realElapsedMs();
    let fired = 0;

    for (;;) {
      if (await this.idle(isSettled)) lastActiveAt = realElapsedMs();
      if (isSettled()) return;

      const timer = this.queue.next;
      const mayHearFromOutside = !timer || (this.queue.isOnlyHousekeeping && this.notes.size === 0);
      if (mayHearFromOutside && realElapsedMs() - lastActiveAt <= patienceMs) {
        await realPause(1);
        continue;
      }
      if (!timer) throw this.stuck('no timer is left');
      if (timer.dueAt > deadline) {
        throw this.stuck(`it passed its timeLimit of ${formatDuration(timeLimitMs)}`);
      }
      if (++fired > timerLimit) {
        throw this.stuck(`it passed its timerLimit of ${formatCount(timerLimit)} timers`);
      }
      this.fire(timer);
      if (!timer.isHousekeeping) lastActiveAt = realElapsedMs();
    }
  }

  /** Resolves when all is idle, and tells whether there was real work to wait for. */
  private async idle(isSettled?: () => boolean): Promise<boolean> {
    let waited = false;
    for (;;) {
      await this.quietTurns();
      if (isSettled?.()) return waited;
      if (this.holds === 0 && !this.background.isPending()) return waited;
      waited = true;
      await realPause(1);
    }
  }

  private async quietTurns(): Promise<void> {
    let quiet = 0;
    while (quiet < QUIET_TURNS) {
      const before = this.queue.changes;
      await nextTurn();
      quiet = this.queue.changes === before ? quiet + 1 : 0;
    }
  }

  private fire(timer: Timer): void {
    this.queue.remove(timer);
    this.time = Math.max(this.time, timer.dueAt);
    timer.fire();
  }

  private stuck(reason: string): StuckRunError {
    const waits = [
      ...Array.from(this.notes, (note) => note.description),
      ...this.queue.upcoming(3).map((timer) => timer.label),
    ];
    const awaited =
      waits.length > 0
        ? waits.join(', ')
        : 'a promise that nothing on this clock settles. If that is real work, such as a child ' +
          'process or a remote socket, wrap it in clock.hold()';
    return new StuckRunError(`clock.run cannot finish: ${reason}. It waits for ${awaited}.`);
  }
}

/** Creates a fake clock for a platform. The default one needs nothing that a browser lacks. */
export function createSteppedClock(
  options: { start?: Date | string } = {},
  platform: ClockPlatform = WEB_PLATFORM,
): FakeClock {
  return new SteppedClock(startTimeOf(options.start), platform);
}
