import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, messageOf, TapyrSimError } from '../../base/errors';
import { isSteerable, type SteerableClock } from '../../base/time/clock';
import type { Core } from '../../engine/core';
import { SocketDoor } from './socket-door';

export interface ListenOptions {
  /** Default: 0, which picks a free port. */
  port?: number;
  /** Default: 127.0.0.1. Pass an empty string for every interface. */
  host?: string;
  /** Serves `POST /_sim/clock` and `POST /_sim/reset`. The simulator must be on a fake clock. */
  manualClock?: boolean;
}

export interface SimulatorServer {
  /** Such as `http://127.0.0.1:8081`. */
  url: string;
  /** `url` with the API's base path. */
  baseUrl: string;
  /** Stops listening and ends every connection. */
  close(): Promise<void>;
}

const WAYS_OUT: Record<string, string> = {
  EADDRINUSE:
    'the port is in use. Stop what listens there, choose another port, or use port 0 for a free one',
  EACCES: 'this user may not open the port. Choose one above 1023',
  EADDRNOTAVAIL: 'that is not an address of this machine. Use 127.0.0.1',
  ENOTFOUND: 'there is no such host. Use 127.0.0.1',
};

export async function listen(core: Core, options: ListenOptions): Promise<SimulatorServer> {
  const { port = 0, host = '127.0.0.1' } = options;
  const controlledClock = options.manualClock ? fakeClockOf(core) : undefined;
  const server = createServer();
  try {
    await startListening(server, port, host);
  } catch (cause) {
    const reason = WAYS_OUT[codeOf(cause) ?? ''] ?? messageOf(cause);
    throw new TapyrSimError(`cannot listen on ${host}:${port}: ${reason}`, { cause });
  }

  const url = urlOf(server.address() as AddressInfo);
  const door = new SocketDoor(core, url, controlledClock);
  server.on('request', (request, response) => door.accept(request, response));

  function close(): Promise<void> {
    core.servers.delete(listening);
    return new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  }
  const listening = { url, baseUrl: url + core.setup.address.prefix, close };
  core.servers.add(listening);
  return listening;
}

function fakeClockOf({ setup: { clock } }: Core): SteerableClock {
  if (isSteerable(clock)) return clock;
  throw new TapyrSimError(
    'manualClock needs a fake clock: pass clock: createFakeClock() to createSimulator',
  );
}

function startListening(server: Server, port: number, host: string): Promise<void> {
  return new Promise((resolve, reject) => {
    server.once('error', reject);
    server.listen({ port, host: host || undefined }, resolve);
  });
}

function urlOf({ address, port }: AddressInfo): string {
  if (address === '::' || address === '0.0.0.0') return `http://127.0.0.1:${port}`;
  return `http://${address.includes(':') ? `[${address}]` : address}:${port}`;
}
