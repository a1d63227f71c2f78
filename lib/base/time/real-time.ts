import * as timers from 'node:timers';

// Taken at load, before a fake clock (ours or a test runner's) can replace them.
const { setImmediate, setTimeout } = timers;
const uptime = process.uptime.bind(process);

/** Resolves after every pending promise callback, and after a round of I/O. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

export function realPause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function realElapsedMs(): number {
  return uptime() * 1000;
}
