import axios from 'axios';
import axiosRetry from 'axios-retry';
import ky from 'ky';
import { setupServer } from 'msw/node';
import { simulate } from '../support/simulate';

function axiosClient() {
  const client = axios.create({ timeout: 1000, proxy: false });
  axiosRetry(client, { retryDelay: axiosRetry.exponentialDelay, shouldResetTimeout: true });
  return async (url) => (await client.get(url)).data;
}

test.each([
  ['ky', (url) => ky(url, { timeout: 1000 }).json()],
  ['axios with axios-retry', axiosClient()],
])('%s recovers from 429s through MSW, with no false timeouts', async (_, getJson) => {
  const { sim, clock } = simulate({
    provider: { limits: [{ name: 'hourly', kind: 'quota', max: 5, window: { period: 'hour' } }] },
    steps: [{ latency: { p50: '900ms', p99: '900ms' } }],
  });
  const server = setupServer(...sim.handlers);
  server.listen({ onUnhandledRequest: 'error' });
  const answers = [];
  try {
    await clock.run(
      async () => {
        while (answers.length < 30) answers.push(await getJson(`${sim.baseUrl}/ping`));
      },
      { seed: 1 },
    );
  } finally {
    server.close();
  }

  expect(answers).toEqual(Array(30).fill({ ok: true }));
  expect(sim.status().stats).toMatchObject({ requests: 35, served: 30 });
  expect(sim.status().time).toMatch(/^2026-01-01T05:/);
  sim.assertNoFindings();
});

describe('over loopback, under clock.run', () => {
  async function timed(options, request) {
    const { sim, clock } = simulate(options);
    const server = await sim.listen();
    const start = clock.now();
    const outcome = await clock.run(() =>
      request(`${server.url}/ping`).catch((error) => error.message),
    );
    await server.close();
    return [outcome, clock.now() - start];
  }
  const lengthOf = async (url) =>
    (await (await fetch(url, { signal: AbortSignal.timeout(1000) })).text()).length;

  test('time stands still while a large body is on its way', async () => {
    const routes = [{ path: '/ping', response: { body: 'x'.repeat(5e6) } }];
    expect(await timed({ simulation: { routes } }, lengthOf)).toEqual([5e6 + 2, 0]);
  });

  test('a cut body is seen as one, and not as a timeout', async () => {
    expect(await timed({ steps: [{ cutBody: {} }] }, lengthOf)).toEqual(['terminated', 0]);
  });

  test("a socket's idle timeout ends a stall, in simulated time", async () => {
    const request = (url) => axios.get(url, { timeout: 90_000, proxy: false });
    expect(await timed({ steps: [{ stallBody: {} }] }, request)).toEqual([
      'timeout of 90000ms exceeded',
      90_000,
    ]);
  });
});
