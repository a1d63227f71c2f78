import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { promisify } from 'node:util';
import { TapyrSimError } from '../../base/errors';
import { abortableWait } from '../../base/time/clock';
import { FakeTimeout, type TimerHost } from '../../clock/fake-timeout';
import { socketTimeouts } from './socket-timeouts';

/** Shared by every copy of this library in the process, as the globals are. */
const INSTALLED = Symbol.for('tapyr-sim.installed-clock');

type Restore = () => void;
type Callback = (...args: unknown[]) => void;

/**
 * Points `Date`, `performance.now` and the timers at a fake clock. `setImmediate`, `nextTick` and
 * `queueMicrotask` stay real: streams and fetch need them to make any progress.
 */
export function installGlobals(host: TimerHost): Restore {
  if (INSTALLED in globalThis) {
    throw new TapyrSimError(
      'another fake clock is installed: call the function that its install() returned first',
    );
  }
  const functions = timerFunctions(host);
  const performanceOffset = Math.ceil(performance.now()) - host.now();
  const restores = [
    replace(globalThis, { ...functions, Date: fakeDate(host), [INSTALLED]: true }),
    replace(timers, functions),
    replace(timerPromises, promiseFunctions(host)),
    replace(Socket.prototype, socketTimeouts(host)),
    replace(performance, { now: () => host.now() + performanceOffset }),
    replace(AbortSignal, { timeout: (delay: number) => timeoutSignal(host, delay) }),
  ];
  syncBuiltinESMExports();

  return () => {
    for (const restore of restores) restore();
    syncBuiltinESMExports();
  };
}

export function replace(target: object, members: Record<PropertyKey, unknown>): Restore {
  const originals = Reflect.ownKeys(members).map((key) => {
    const original = Object.getOwnPropertyDescriptor(target, key);
    Object.defineProperty(target, key, { value: members[key], configurable: true, writable: true });
    return { key, original };
  });
  return () => {
    for (const { key, original } of originals) {
      if (original) Object.defineProperty(target, key, original);
      else Reflect.deleteProperty(target, key);
    }
  };
}

function timerFunctions(host: TimerHost): Record<string, unknown> {
  const clearReal = globalThis.clearTimeout;

  const setter =
    (kind: 'setTimeout' | 'setInterval') =>
    (callback: Callback, delay?: unknown, ...args: unknown[]): FakeTimeout =>
      new FakeTimeout(host, kind, () => callback(...args), delay);

  function clear(handle: unknown): void {
    const timeout = typeof handle === 'object' ? handle : host.numbered.get(Number(handle));
    if (timeout instanceof FakeTimeout) timeout.close();
    else clearReal(handle as NodeJS.Timeout);
  }

  const promised = { [promisify.custom]: promiseFunctions(host).setTimeout };
  return {
    setTimeout: Object.assign(setter('setTimeout'), promised),
    setInterval: setter('setInterval'),
    clearTimeout: clear,
    clearInterval: clear,
  };
}

function promiseFunctions(host: TimerHost): Record<string, unknown> {
  async function wait<T>(delay: number, value: T, options?: { signal?: AbortSignal }): Promise<T> {
    try {
      await abortableWait((wake) => {
        const timeout = new FakeTimeout(host, 'setTimeout', wake, delay);
        return () => timeout.close();
      }, options?.signal);
      return value;
    } catch (cause) {
      const error = new Error('The operation was aborted', { cause });
      throw Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' });
    }
  }

  async function* repeat<T>(...args: Parameters<typeof wait<T>>): AsyncGenerator<T> {
    for (;;) yield await wait(...args);
  }

  return { setTimeout: wait, setInterval: repeat };
}

function timeoutSignal(host: TimerHost, delay: number): AbortSignal {
  const controller = new AbortController();
  const abort = (): void =>
    controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  new FakeTimeout(host, 'setTimeout', abort, delay).unref();
  return controller.signal;
}

/** A proxy, so that dates made before and after the install are instances of one class. */
function fakeDate(host: TimerHost): DateConstructor {
  const now = (): number => host.now();
  return new Proxy(Date, {
    construct: (RealDate, args: unknown[], newTarget) =>
      Reflect.construct(RealDate, args.length === 0 ? [now()] : args, newTarget) as Date,
    apply: (RealDate) => new RealDate(now()).toString(),
    get: (RealDate, key) => (key === 'now' ? now : (Reflect.get(RealDate, key) as unknown)),
  });
}
