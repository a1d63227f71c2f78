import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import { createFakeClock, sweep } from 'tapyr-sim';
import { documents } from '../support/documents';
import { PING, simulate } from '../support/simulate';

/** A program that asks again, `waitMs` after each refusal. */
const clientOf = (url, waitMs) => `
  (function ask() {
    require('node:http').get('${url}/ping', { agent: false }, (response) => {
      response.resume();
      if (response.statusCode !== 200) setTimeout(ask, ${waitMs});
    });
  })();`;

const inProcess = (code, options) => promisify(execFile)(process.execPath, ['-e', code], options);
const inWorker = (code) => once(new Worker(code, { eval: true }), 'exit');

const REFUSAL = { errors: { times: 1, status: 429, headers: { 'retry-after': '1' } } };

async function served(steps, job, options) {
  const { sim, clock } = simulate({ steps });
  const server = await sim.listen();
  await clock.run(() => job(server.url, clock), options).finally(() => server.close());
  return sim;
}

describe('a child that is a client', () => {
  test.concurrent.each([
    ['a held process', (code, clock) => clock.hold(inProcess(code))],
    ['a process that is not held', inProcess],
    ['a worker', inWorker],
  ])('%s that really waits is innocent', async (_, start) => {
    const job = (url, clock) => start(clientOf(url, 1020), clock);
    const sim = await served([REFUSAL], job, { install: false });
    expect(sim.journal().map(({ status }) => status)).toEqual([429, 200]);
    expect(sim.findings()).toEqual([]);
  });
});

test("a child that does not wait is guilty, whatever the job's own timers", async () => {
  const sim = await served([REFUSAL], async (url) => {
    const heartbeat = setInterval(() => {}, 5000);
    await inProcess(clientOf(url, 100));
    clearInterval(heartbeat);
  });
  expect(sim.findings()).toMatchObject([{ message: expect.stringContaining('Retry-After') }]);
});

test('latency passes for a held child, and time jumps again once it has gone', async () => {
  const sim = await served([{ latency: { p50: '50ms', p99: '50ms' } }], async (url, clock) => {
    await clock.hold(inProcess(clientOf(url, 0)));
    await clock.sleep('24h');
  });
  expect(sim.status()).toMatchObject({ stats: { served: 1 }, time: expect.stringMatching(/-02T/) });
});

test('a child that makes no request leaves time to the job', async () => {
  const sim = await served([], async (url, clock) => {
    const child = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    await clock.hold(fetch(`${url}/ping`).then((response) => response.text()));
    child.stdin.end();
    await clock.hold(once(child, 'exit'));
    await clock.sleep('1h');
  });
  expect(sim.status().time).toMatch(/^2026-01-01T01:00:00(\.000)?Z/);
});

describe('a wait that is too long for real time points to the command', () => {
  let stop;
  beforeEach(() => (stop = new AbortController()));
  afterEach(() => stop.abort());
  const start = (code) => inProcess(code, { signal: stop.signal }).catch(() => {});

  test('in a run', async () => {
    const job = (url, clock) => clock.hold(start(clientOf(url, 3_600_000)));
    await expect(served([REFUSAL], job, { childPatience: 50 })).rejects.toThrow(
      /no request has come for 50ms .* "tapyr-sim sweep -- COMMAND"/,
    );
  });

  test('for a child that is not held', async () => {
    const job = () => start('setTimeout(() => {}, 60_000)');
    await expect(createFakeClock().run(job, { patience: 10 })).rejects.toThrow(
      /tapyr-sim sweep -- COMMAND.*clock\.hold\(\)/,
    );
  });

  test('in a sweep, which gives no verdict on it', async () => {
    async function run(sim) {
      const { ok } = await sim.fetch(`${sim.baseUrl}/ping`);
      return ok || start('setTimeout(() => {}, 60_000)');
    }
    const provider = documents({}, { routes: [PING] });
    await expect(sweep({ provider, run, only: ['status-500'] })).rejects.toThrow(
      'tapyr-sim sweep -- COMMAND',
    );
  });
});
