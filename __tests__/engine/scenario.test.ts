import { createSimulator } from 'tapyr-sim';
import { folderWith, packageFiles, yamlDocument } from '../support/package-folder';
import { perDevice } from '../support/render';
import { handClock, numbers, PING, simulate } from '../support/simulate';

const DAILY = { name: 'daily', kind: 'quota', max: 10_000, window: { period: 'day' } };
const TWO_ROUTES = { routes: [PING, { ...PING, path: '/other' }] };

test.each([
  ['outage', { outage: true }, 'fetch failed'],
  ['errors', { errors: { status: 503, body: 'down' } }, 'down'],
  ['limits', { limits: { daily: { max: 0 } } }, 'rate_limited'],
  ['fixtures', { fixtures: { '/ping': 'later.json' } }, 'later'],
])('%s starts and ends on the exact millisecond', async (_, action, sign) => {
  const { get, clock } = simulate({
    provider: { limits: [DAILY] },
    fixtures: { 'later.json': '"later"' },
    steps: [{ at: '1h', for: '10m', ...action }],
  });
  const seen = [];
  for (const pause of ['59m59.999s', 1, '9m59.999s', 1]) {
    await clock.advance(pause);
    seen.push((await get().then((response) => response.text(), String)).includes(sign));
  }
  expect(seen).toEqual([false, true, true, false]);
});

test('latency has its quantiles within 10%', async () => {
  const delays = [];
  const clock = { now: () => 0, sleep: async (ms) => void delays.push(ms) };
  await simulate({ clock, steps: [{ latency: { p50: '800ms', p99: '5s' } }] }).statuses(10_000);
  delays.sort((left, right) => left - right);
  expect(Math.abs(delays[5000] / 800 - 1)).toBeLessThan(0.1);
  expect(Math.abs(delays[9900] / 5000 - 1)).toBeLessThan(0.1);
});

test('errors keep their ratio within 2 points, and to their routes', async () => {
  const steps = [{ errors: { routes: ['/ping/**'], status: 503, ratio: 0.3 } }];
  const { statuses } = simulate({ simulation: TWO_ROUTES, steps });
  const failures = (await statuses(5000)).filter((status) => status === 503);
  expect(Math.abs(failures.length / 5000 - 0.3)).toBeLessThan(0.02);
  expect(await statuses(30, '/other')).not.toContain(503);
});

describe("a seed's faults", () => {
  const steps = [{ errors: { ratio: 0.5 } }, { latency: { p50: '1s', p99: '9s' } }];

  async function answers(seed, otherTraffic) {
    const { status, statuses, clock } = simulate({ simulation: TWO_ROUTES, steps, seed });
    return clock.run(async () => {
      const seen = [];
      while (seen.length < 6) {
        await statuses(otherTraffic, '/other');
        const sentAt = clock.now();
        seen.push(`${await status()} in ${clock.now() - sentAt}`);
      }
      return seen;
    });
  }

  test('are the same in every run and release, whatever other routes get', async () => {
    const promised = [
      '200 in 1481',
      '200 in 296',
      '500 in 1051',
      '500 in 1816',
      '500 in 1234',
      '500 in 2018',
    ];
    expect(await answers(42, 0)).toEqual(promised);
    expect(await answers(42, 3)).toEqual(promised);
    expect(await answers(43, 0)).not.toEqual(promised);
  });
});

describe('external consumption', () => {
  const externalConsumption = { limit: 'daily', ratePerHour: 301.5 };

  test.each([
    [{ period: 'day' }, 3618],
    [{ rolling: '6h' }, 1809],
    [{ fromFirstRequest: '10h' }, 1809],
  ])(
    'in a %j window is the same for a poll every second or once a day',
    async (window, expected) => {
      for (const pauses of [
        [43_200_000, 86_400_000],
        [129_000_000, ...Array(600).fill(1000)],
      ]) {
        const clock = handClock();
        // The polls are free, so what is used is the other client's alone.
        const limits = [{ ...DAILY, window, costs: [{ cost: 0 }] }];
        const { sim, get } = simulate({
          provider: { limits },
          steps: [{ externalConsumption }],
          clock,
        });
        for (const pause of pauses) {
          await get();
          clock.move(pause);
        }
        expect(sim.status().quotas[0].used).toBe(expected);
      }
    },
  );

  test('charges a counter that is first seen later, for the time that the step lasted', async () => {
    const { get, clock } = simulate({
      provider: { limits: [{ ...DAILY, scope: { by: ['endpoint'] } }] },
      simulation: { headers: { 'X-Used': 'limit:daily.used' } },
      steps: [{ at: '1h', for: '2h', externalConsumption }],
    });
    await clock.advance('9h');
    expect((await get()).headers.get('x-used')).toBe('604');
  });
});

test('of overlapping steps the last limit wins, and latencies add', async () => {
  const step = (max, delay) => ({
    limits: { daily: { max } },
    latency: { p50: delay, p99: delay },
  });
  const { statuses, clock } = simulate({
    provider: { limits: [DAILY] },
    steps: [step(5, '1s'), step(1, '2s')],
  });
  const start = clock.now();
  expect(await clock.run(() => statuses(2))).toEqual([200, 429]);
  expect(clock.now() - start).toBe(3000);
});

test('the replacement for a template that is named .json is rendered too', async () => {
  const { json } = simulate({
    simulation: { routes: [{ path: '/ping', response: { template: 'before.json' } }] },
    fixtures: { 'before.json': '{{ add 0 1 }}', 'after.json': '{{ add 1 1 }}' },
    steps: [{ fixtures: { '/ping': 'after.json' } }],
  });
  expect(await json()).toBe(2);
});

test('limits tighten a rate and a concurrency limit too', async () => {
  const limits = [
    { name: 'pace', kind: 'rate', rate: '100/s' },
    { name: 'slots', kind: 'concurrency', max: 100 },
  ];
  for (const tighter of [{ pace: { rate: '2/s' } }, { slots: { max: 2 } }]) {
    const steps = [{ limits: tighter, latency: { p50: '1s', p99: '1s' } }];
    const { status, clock } = simulate({ provider: { limits }, steps });
    expect(await clock.run(() => Promise.all([status(), status(), status()]))).toEqual([
      200, 200, 429,
    ]);
  }
});

test.each([
  [{ nth: 3 }, [200, 200, 500, 200, 200]],
  [{ nth: 2, times: 3 }, [200, 500, 500, 500, 200]],
  [{ times: 2 }, [500, 500, 200, 200, 200]],
])('errors strike by count: %j', async (errors, expected) => {
  expect(await simulate({ steps: [{ errors }] }).statuses(5)).toEqual(expected);
});

test('an error can have any body, content type and headers', async () => {
  const errors = {
    status: 502,
    contentType: 'text/html',
    body: '<h1>Oh</h1>',
    headers: { 'Retry-After': 'soon' },
  };
  const response = await simulate({ steps: [{ errors }] }).get();
  expect([response.status, await response.text()]).toEqual([502, '<h1>Oh</h1>']);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'text/html',
    'retry-after': 'soon',
  });
});

test('clock skew shifts every time that the server states', async () => {
  const routes = [{ path: '/ping', response: ({ now }) => now }];
  const response = await simulate({
    provider: { limits: [DAILY] },
    simulation: { routes, headers: { 'X-Reset': 'limit:daily.resetEpoch' } },
    steps: [{ clockSkew: '-5m' }],
  }).get();
  expect(response.headers.get('date')).toBe('Wed, 31 Dec 2025 23:55:00 GMT');
  expect(response.headers.get('x-reset')).toBe(String(1767312000 - 300));
  expect(await response.json()).toBe('2025-12-31T23:55:00.000Z');
});

test.each([
  [5, [0, 1, 2, 3, 12, 4, 5, 6, 7, 13, 8, 9, 10, 11, 14]],
  [{ count: 5, at: 'start' }, [12, 0, 1, 2, 3, 13, 4, 5, 6, 7, 14, 8, 9, 10, 11]],
  [{ count: 2, at: 'start' }, [2, 3, 6, 7, 10, 11]],
])(
  'a set resized to %j keeps its keys and values, and new items take fresh indexes',
  async (size, indexes) => {
    const call = 'print $d.key " " (mac $d)';
    const unchanged = await perDevice(call).values();
    const { values, clock } = perDevice(call, {
      steps: [{ at: '1m', inventory: { devices: size } }],
    });
    expect(await values()).toEqual(unchanged);
    await clock.advance('1m');
    expect(await values()).toEqual(
      indexes.map((index) => unchanged[index] ?? expect.stringMatching(`^devices-${index} `)),
    );
  },
);

describe('a package without scenarios', () => {
  test('gets a quota-tight that tightens its quotas, or else its other limits', async () => {
    const served = async (limit) => {
      const statuses = await simulate({
        provider: { limits: [limit] },
        scenario: 'quota-tight',
      }).statuses(9);
      return statuses.filter((status) => status === 200).length;
    };
    expect(await served({ ...DAILY, max: 50 })).toBe(5);
    expect(await served({ name: 'pace', kind: 'rate', rate: '20/s' })).toBe(2);
  });

  test('gets a bad-day with errors, an outage and a drained quota', async () => {
    const { sim, get, clock } = simulate({ provider: { limits: [DAILY] }, scenario: 'bad-day' });
    await clock.run(() =>
      Promise.allSettled(numbers(600).map((minute) => clock.sleep(`${minute}m`).then(() => get()))),
    );
    const { stats, quotas } = sim.status();
    expect(stats.dropped).toBe(10);
    expect(stats.injected_errors).toBeGreaterThan(0);
    expect(quotas[0].used).toBeGreaterThan(1000);
  });
});

test('a scenario comes from the package by name, or from a file', async () => {
  const teapot = yamlDocument('Scenario', 'steps: [{ errors: { status: 418 } }]', 'name: teapot');
  const folder = folderWith({ ...packageFiles(), 'sim/scenarios/a.yaml': teapot, 'b.yml': teapot });
  for (const scenario of ['teapot', `${folder}/b.yml`]) {
    const sim = createSimulator({ provider: folder, scenario });
    expect([(await sim.fetch(`${sim.baseUrl}/ping`)).status, sim.status().scenario]).toEqual([
      418,
      'teapot',
    ]);
  }
  expect(() => createSimulator({ provider: folder, scenario: 'badday' })).toThrow(
    'did you mean "bad-day"?',
  );
});
