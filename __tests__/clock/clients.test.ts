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
    await clock.run(async () => {
      while (answers.length < 30) answers.push(await getJson(`${sim.baseUrl}/ping`));
    }, { seed: 1 });
  } finally {
    server.close();
  }

  expect(answers).toEqual(Array(30).fill({ ok: true }));
  expect(sim.status().stats).toMatchObject({ requests: 35, served: 30 });
  expect(sim.status().time).toMatch(/^2026-01-01T05:/);
  sim.assertNoFindings();
});
