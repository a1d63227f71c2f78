import fc from 'fast-check';
import { handClock, simulate } from '../support/simulate';

const RUNS = { seed: 20260101, numRuns: 60 };
const HOUR = 3_600_000;

const gaps = (longest) =>
  fc.array(fc.oneof(fc.constant(0), fc.nat(longest / 100), fc.nat(longest)), {
    minLength: 20,
    maxLength: 60,
  });
const max = fc.integer({ min: 1, max: 8 });
const quota = (max, window) => ({ name: 'quota', kind: 'quota', max, window });

async function servedTimes(limit, pauses) {
  const clock = handClock();
  const { status } = simulate({ provider: { limits: [limit] }, clock });
  const times = [];
  for (const pause of pauses) {
    clock.move(pause);
    if ((await status()) === 200) times.push(clock.now());
  }
  expect(times.length).toBeGreaterThan(0);
  return times;
}

test('no arrival pattern gets more through a rate than its burst and its refill', () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 600 }),
      max,
      gaps(2000),
      async (perMinute, burst, pauses) => {
        const limit = { name: 'pace', kind: 'rate', rate: `${perMinute}/m`, burst };
        const times = await servedTimes(limit, pauses);
        const excesses = times.flatMap((from, first) =>
          times.slice(first).map((to, more) => more + 1 - ((to - from) * perMinute) / 60_000),
        );
        expect(Math.max(...excesses)).toBeLessThanOrEqual(burst + 1e-6);
      },
    ),
    RUNS,
  ));

test('no hour, wherever it starts, holds more than a rolling quota', () =>
  fc.assert(
    fc.asyncProperty(max, gaps(HOUR / 2), async (max, pauses) => {
      const times = await servedTimes(quota(max, { rolling: '1h' }), pauses);
      const spans = times.slice(max).map((time, index) => time - times[index]);
      expect(Math.min(...spans)).toBeGreaterThanOrEqual(HOUR);
    }),
    RUNS,
  ));

test('a calendar quota serves exactly the first requests of each window', () =>
  fc.assert(
    fc.asyncProperty(max, gaps(HOUR / 2), async (max, pauses) => {
      const clock = handClock();
      const arrivals = pauses.map(clock.move);
      const hourOf = (time) => Math.floor(time / HOUR);
      const expected = arrivals.filter(
        (time, index) => index < max || hourOf(arrivals[index - max]) !== hourOf(time),
      );
      expect(await servedTimes(quota(max, { period: 'hour' }), pauses)).toEqual(expected);
    }),
    RUNS,
  ));

test('no more requests are in progress than a concurrency limit allows', () =>
  fc.assert(
    fc.asyncProperty(max, gaps(300), async (max, pauses) => {
      const { status, clock } = simulate({
        provider: { limits: [{ name: 'slots', kind: 'concurrency', max }] },
        steps: [{ latency: { p50: '200ms', p99: '2s' } }],
      });
      const served = [];
      const send = async (start) => (await status()) === 200 && served.push([start, clock.now()]);
      for (const pause of pauses) {
        await clock.advance(pause);
        void send(clock.now());
      }
      await clock.advance('1h');
      const overlaps = served.map(
        ([time]) => served.filter(([start, end]) => start <= time && time < end).length,
      );
      expect(served.length).toBeGreaterThanOrEqual(max);
      expect(Math.max(...overlaps)).toBeLessThanOrEqual(max);
    }),
    { ...RUNS, numRuns: 20 },
  ));

test('a client that waits exactly Retry-After is served, and not a second sooner', () => {
  const window = fc.constantFrom(
    { period: 'minute' },
    { period: 'day', resetAt: '00:10', timezone: 'Asia/Kathmandu' },
    { rolling: '90s' },
    { rolling: '24h' },
    { fromFirstRequest: '61s' },
  );
  const rate = fc.constantFrom('3/s', '0.7/s', '7/m', '13/h');
  return fc.assert(
    fc.asyncProperty(rate, max, window, gaps(3000), async (rate, max, window, pauses) => {
      const clock = handClock();
      const limits = [{ name: 'pace', kind: 'rate', rate }, quota(max, window)];
      const { get, status } = simulate({ provider: { limits }, clock });
      for (const pause of pauses) {
        clock.move(pause);
        const seconds = (await get()).headers.get('retry-after');
        if (seconds === null) continue;
        expect(seconds).toMatch(/^[1-9]\d*$/);
        clock.move((seconds - 1) * 1000);
        expect(await status()).toBe(429);
        clock.move(1000);
        expect(await status()).toBe(200);
      }
    }),
    RUNS,
  );
});
