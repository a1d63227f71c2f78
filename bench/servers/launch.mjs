import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { BIN, BODY, INIT, pathTo } from '../workload.mjs';

export const bare = (port) => [process.execPath, pathTo('servers/bare.cjs'), port, BODY];

export function ours(provider) {
  return (port) => [process.execPath, BIN, '--provider', provider, '--listen', port, '--quiet'];
}

/** Below those that the system hands out, so that no other program is given it during a slow start. */
async function freePort() {
  const port = 20_000 + Math.floor(Math.random() * 10_000);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return String(port);
}

function statusOf(port, path) {
  return new Promise((resolve) => {
    const request = get({ host: '127.0.0.1', port, path, agent: false, ...INIT });
    request.on('response', (answer) => answer.resume().on('end', () => resolve(answer.statusCode)));
    request.on('error', () => resolve(undefined));
  });
}

/** Starts a server on a free loopback port, and waits for its first 200. */
export async function launch(commandFor, path) {
  const port = await freePort();
  const [program, ...args] = commandFor(port);
  const start = performance.now();
  // Settings such as NODE_EXTRA_CA_CERTS slow every start alike, which would flatter the ratio.
  const child = spawn(program, args, { stdio: 'ignore', env: { PATH: process.env.PATH } });
  const exited = once(child, 'exit');
  const stop = () => (child.kill('SIGKILL'), exited);

  let status;
  while (child.exitCode === null && !(status = await statusOf(port, path))) await setTimeout(1);
  const startMs = performance.now() - start;
  if (status === 200) return { port, pid: child.pid, startMs, stop };
  await stop();
  throw new Error(`${args.join(' ').slice(0, 200)} answered ${status ?? 'nothing'}`);
}
