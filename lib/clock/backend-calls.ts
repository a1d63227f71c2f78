import { isPending } from '../base/time/eventually';
import { realElapsedMs } from '../base/time/real-time';
import type { Restore } from './replace';
import type { TimerQueue } from './timer-queue';

/** A backend that shows no sign of life for this long is taken to hang on purpose. */
const LONGEST_CALL_MS = 10_000;

/** Tells which call the running code belongs to. */
export interface CallContext {
  run<Result>(call: object, start: () => Result): Result;
  getStore(): object | undefined;
  disable(): void;
  /** Runs each request to a server in this process as the call that `begin` gives, if it gives one. */
  watchServers(watcher: ServerWatcher): Restore;
}

export interface ServerWatcher {
  begin: (port: number | undefined) => object | undefined;
  end: (call: object) => void;
}

/**
 * Calls of a user's backend that are under way. They keep time still, as real work does, except
 * while one of them is itself waiting for a timer.
 */
export class BackendCalls {
  private readonly pending = new Set<object>();
  /** The ports of the servers that are waited for, one for each wait. */
  private readonly awaited: number[] = [];
  /** The requests that those are answering, where they are in this process. */
  private readonly served = new Set<object>();
  private stopWatching: Restore | undefined;
  private latestAtMs = 0;

  constructor(private readonly context: CallContext | undefined) {}

  get current(): object | undefined {
    return this.pending.size + this.served.size > 0 ? this.context?.getStore() : undefined;
  }

  make<Result>(start: () => Result, onEnd: () => void): Result {
    if (!this.context) return start();
    const call = {};
    const end = (): void => {
      this.pending.delete(call);
      onEnd();
    };
    this.pending.add(call);
    this.latestAtMs = realElapsedMs();
    let result: Result | undefined;
    try {
      return (result = this.context.run(call, start));
    } finally {
      if (isPending(result)) result.then(end, end);
      else this.pending.delete(call);
    }
  }

  async awaitServer(port: number, work: Promise<unknown>): Promise<void> {
    this.stopWatching ??= this.context?.watchServers({
      begin: (at) => {
        if (!this.awaited.includes(at!)) return undefined;
        const call = {};
        this.served.add(call);
        return call;
      },
      end: (call) => this.served.delete(call),
    });
    this.awaited.push(port);
    try {
      await work;
    } finally {
      this.awaited.splice(this.awaited.indexOf(port), 1);
    }
  }

  areBusy(queue: TimerQueue): boolean {
    if (this.awaited.length > 0 && !queue.hasTimerOf(this.served)) return true;
    if (this.pending.size === 0) return false;
    if (!queue.hasTimerOf(this.pending)) return realElapsedMs() - this.latestAtMs < LONGEST_CALL_MS;
    this.latestAtMs = realElapsedMs();
    return false;
  }

  /** Following the context slows every promise of the process, so it lasts no longer than a run. */
  stop(): void {
    this.context?.disable();
    this.pending.clear();
    this.served.clear();
    this.stopWatching?.();
    this.stopWatching = undefined;
  }
}
