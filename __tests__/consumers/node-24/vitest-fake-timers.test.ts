import { setupServer } from 'msw/node';
import { afterAll, expect, test, vi } from 'vitest';

// Before the import, as a setup file does it: the library must find real time all the same.
vi.useFakeTimers();
afterAll(() => vi.useRealTimers());
const { createSimulator } = await import('tapyr-sim');

const headers = { authorization: 'Bearer sim-api-key' };

test.each(['sim.fetch', 'msw'])(
  'a cut body ends through %s with no timer advanced',
  async (door) => {
    const scenario = { steps: [{ cutBody: {} }] };
    const sim = createSimulator({ provider: 'github', baseUrl: 'https://github.test', scenario });
    const server = setupServer(...sim.handlers);
    server.listen({ onUnhandledFrame: 'error' });
    try {
      const get = door === 'msw' ? fetch : sim.fetch;
      const response = await get(`${sim.baseUrl}/orgs/acme/repos`, { headers });
      await expect(response.text()).rejects.toThrow('terminated');
    } finally {
      server.close();
    }
  },
);
