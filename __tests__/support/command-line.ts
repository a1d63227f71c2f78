import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

const BIN = join(__dirname, '../../dist/bin.cjs');
const running = new Set();
afterEach(() => running.forEach((child) => child.kill('SIGKILL')));

/** Starts the built bin. */
export function startCommand(...args) {
  const child = spawn(process.execPath, [BIN, ...args]);
  const output = { stdout: '', stderr: '' };
  running.add(child);
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

/** Runs the built bin to its end. */
export const runCommand = (...args) => startCommand(...args).ended;

/** Runs the built bin until it has printed where it listens. */
export async function startServing(...args) {
  const { child, output, ended } = startCommand(...args);
  await Promise.race([once(child.stdout, 'data'), ended]);
  const baseUrls = Array.from(output.stdout.matchAll(/ at (http\S+)/g), ([, url]) => url);
  if (baseUrls.length === 0) throw new Error(output.stderr);
  return {
    banner: output.stdout,
    baseUrls,
    url: new URL(baseUrls[0]).origin,
    stop(signal = 'SIGINT') {
      child.kill(signal);
      return ended;
    },
  };
}
