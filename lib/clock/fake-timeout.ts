import { LONGEST_TIMER_MS } from '../base/time/clock';
import { formatDuration } from '../base/time/duration';
import type { Timer, TimerQueue } from './timer-queue';

export interface TimerHost {
  queue: TimerQueue;
  now(): number;
  /** Timers whose number was asked for, since a client may pass that to `clearTimeout`. */
  numbered: Map<number, FakeTimeout>;
}

/** Far above the numbers of real timers, which share `clearTimeout` with ours. */
const FIRST_NUMBER = 1e12;

/** What the fake `setTimeout` and `setInterval` return: the methods of Node's own handle. */
export class FakeTimeout {
  private timer: Timer | undefined;
  private number: number | undefined;
  private referenced = true;
  private closed = false;
  private readonly delayMs: number;

  constructor(
    private readonly host: TimerHost,
    private readonly kind: 'setTimeout' | 'setInterval',
    private readonly callback: () => void,
    delay: unknown,
  ) {
    const asked = Math.trunc(Number(delay));
    this.delayMs = asked >= 1 && asked <= LONGEST_TIMER_MS ? asked : 1;
    this.refresh();
  }

  ref(): this {
    this.referenced = true;
    return this;
  }

  unref(): this {
    this.referenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.referenced;
  }

  refresh(): this {
    if (this.closed) return this;
    if (this.timer) this.host.queue.remove(this.timer);
    this.timer = this.host.queue.add({
      dueAt: this.host.now() + this.delayMs,
      label: `${this.kind}(${formatDuration(this.delayMs)})`,
      fire: () => this.fire(),
    });
    return this;
  }

  close(): this {
    this.closed = true;
    if (this.timer) this.host.queue.remove(this.timer);
    this.forget();
    return this;
  }

  [Symbol.toPrimitive](): number {
    this.number ??= FIRST_NUMBER + this.host.queue.changes++;
    if (this.timer) this.host.numbered.set(this.number, this);
    return this.number;
  }

  private fire(): void {
    if (this.kind === 'setInterval') this.refresh();
    else this.forget();
    this.callback();
  }

  private forget(): void {
    this.timer = undefined;
    if (this.number !== undefined) this.host.numbered.delete(this.number);
  }
}
