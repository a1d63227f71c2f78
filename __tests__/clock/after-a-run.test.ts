import { once } from 'node:events';
import { createServer } from 'node:http';
import { createFakeClock } from 'tapyr-sim';
import { Agent, request } from 'undici';
import { simulate } from '../support/simulate';

describe('what a library kept from a run', () => {
  async function keptTimer(delayMs) {
    let wake;
    const timer = await createFakeClock().run(() => setTimeout(() => wake(Date.now()), delayMs));
    return () => new Promise((resolve) => ((wake = resolve), timer.refresh()));
  }

  test('a timer that is refreshed fires in real time', async () => {
    const refresh = await keptTimer(2);
    const before = Date.now();
    expect(await refresh()).toBeGreaterThanOrEqual(before);
  });

  test('or on the clock that is installed by then', async () => {
    const refresh = await keptTimer(60_000);
    expect(await createFakeClock({ start: new Date(0) }).run(refresh)).toBe(60_000);
  });

  test('so do setTimeout and Date.now', async () => {
    const [set, now] = await createFakeClock({ start: new Date(0) }).run(() => [
      setTimeout,
      Date.now,
    ]);
    const timeAfter = (ms) => new Promise((resolve) => set(() => resolve(now()), ms));
    const before = Date.now();
    expect(await timeAfter(2)).toBeGreaterThanOrEqual(before);
    expect(await createFakeClock({ start: new Date(5) }).run(() => timeAfter(60_000))).toBe(60_005);
  });

  test('an interval stays on its clock, until the real clearInterval clears it', async () => {
    const clock = createFakeClock();
    let rounds = 0;
    const interval = await clock.run(() => setInterval(() => rounds++, 1000));
    await clock.advance('3s');
    clearInterval(interval);
    await clock.advance('3s');
    expect(rounds).toBe(3);
  });
});

describe("undici's timeouts", () => {
  test('fire in the simulated time of each run, and in real time afterwards', async () => {
    const server = createServer(() => {}).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const codeAfter = (headersTimeout) =>
      request(url, { dispatcher: new Agent({ headersTimeout }) }).catch(({ code }) => code);
    try {
      for (let run = 0; run < 2; run++) {
        const clock = createFakeClock({ start: new Date(0) });
        const code = await clock.run(() => codeAfter(60_000), { patience: 20 });
        expect(code).toBe('UND_ERR_HEADERS_TIMEOUT');
        expect(Math.abs(clock.now() - 60_000)).toBeLessThan(1500);
      }
      expect(await codeAfter(1)).toBe('UND_ERR_HEADERS_TIMEOUT');
    } finally {
      server.closeAllConnections();
      server.close();
    }
  });

  test("do not count as the client's own when they are left at their default", async () => {
    const { sim, clock } = simulate({ steps: [{ stallBody: {} }] });
    const server = await sim.listen();
    const read = async () => (await request(`${server.url}/ping`)).body.text();
    await expect(clock.run(read, { patience: 20 }).finally(() => server.close())).rejects.toThrow(
      /no timer is left. It waits for the stalled body of GET \/ping/,
    );
  });
});
