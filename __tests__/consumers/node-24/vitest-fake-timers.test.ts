import { setupServer } from 'msw/node';
import { afterAll, expect, test, vi } from 'vitest';

// Before the import, as a setup file does it: the library must find real time all the same.
vi.useFakeTimers();
afterAll(() => vi.useRealTimers());
const { createSimulator } = await import('tapyr-sim');

const headers = { authorization: 'Bearer sim-api-key' };

test.for(['sim.fetch', 'msw'])(
  'cut bodies end under fake timers, through %s',
  async (door, { onTestFinished }) => {
    const scenario = { steps: [{ cutBody: { times: 4 } }] };
    const sim = createSimulator({ provider: 'github', baseUrl: 'https://github.test', scenario });
    const server = setupServer(...sim.handlers);
    server.listen({ onUnhandledFrame: 'error' });
    onTestFinished(() => server.close());
    const get = door === 'msw' ? fetch : sim.fetch;
    const read = async (): Promise<unknown> =>
      (await get(`${sim.baseUrl}/orgs/acme/repos`, { headers })).json();
    await expect(read()).rejects.toThrow('terminated');

    const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));
    const retry = (): Promise<unknown> => read().catch(() => pause().then(retry));
    const client = retry();
    await vi.advanceTimersByTimeAsync(3000);
    expect(await client).toHaveLength(30);
  },
);
