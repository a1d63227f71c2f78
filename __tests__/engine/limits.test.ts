import { bearer, PING, simulate } from '../support/simulate';

const daily = (max, more = {}) => ({
  name: 'daily',
  kind: 'quota',
  max,
  window: { period: 'day' },
  ...more,
});
const route = (path, method = 'GET') => ({ ...PING, path, method });
const retryAfter = (response) => response.headers.get('retry-after');

function limited(limits, simulation = {}, steps = []) {
  return simulate({ provider: { limits }, simulation, steps });
}

describe('each kind of limit', () => {
  test('a rate starts full and refills evenly', async () => {
    const { statuses, clock } = limited([{ name: 'pace', kind: 'rate', rate: '2/s', burst: 3 }]);
    expect(await statuses(4)).toEqual([200, 200, 200, 429]);
    await clock.advance(499);
    expect(await statuses(1)).toEqual([429]);
    await clock.advance(1);
    expect(await statuses(2)).toEqual([200, 429]);
  });

  test("a rate's burst is one second's worth, and at least 1", async () => {
    const burstOf = (rate) => limited([{ name: 'pace', kind: 'rate', rate }]).statuses(3);
    expect(await burstOf('2/s')).toEqual([200, 200, 429]);
    expect(await burstOf('6/m')).toEqual([200, 429, 429]);
  });

  test('a concurrency slot is held through the latency, and freed by an abort', async () => {
    const { get, status, clock } = limited([{ name: 'slots', kind: 'concurrency', max: 1 }], {}, [
      { latency: { p50: '3s', p99: '3s' } },
    ]);
    const controller = new AbortController();
    const holder = get('/ping', { signal: controller.signal });
    const refusal = await get();
    expect([refusal.status, retryAfter(refusal)]).toEqual([429, '3']);

    controller.abort();
    await expect(holder).rejects.toMatchObject({ name: 'AbortError' });
    expect(await clock.run(status)).toBe(200);
  });

  test('a calendar quota resets at its local time', async () => {
    const window = { period: 'day', resetAt: '07:30', timezone: 'Europe/Paris' };
    const { get } = limited([daily(1, { window })]);
    await get();
    expect(retryAfter(await get())).toBe(String(6.5 * 3600));
  });

  test('a rolling quota gives back each request one window later', async () => {
    const { statuses, clock } = limited([daily(2, { window: { rolling: '1h' } })]);
    await statuses(1);
    await clock.advance('30m');
    expect(await statuses(2)).toEqual([200, 429]);
    await clock.advance('30m');
    expect(await statuses(2)).toEqual([200, 429]);
  });

  test('a window can open at its first request', async () => {
    const { get, clock } = limited([daily(1, { window: { fromFirstRequest: '1h' } })]);
    await clock.advance('25m');
    await get();
    await clock.advance('10m');
    expect(retryAfter(await get())).toBe('3000');
  });

  test('max: auto enforces initialMax', async () => {
    expect(await limited([daily('auto', { initialMax: 1 })]).statuses(2)).toEqual([200, 429]);
  });
});

describe('which requests a limit counts', () => {
  const routes = [route('/orgs/{org}/a'), route('/orgs/{org}/b'), route('/ping', 'POST'), PING];

  async function secondStatus(more, first, second) {
    const { status } = simulate({
      provider: {
        auth: { type: 'bearer', bearer: { token: 'unused' } },
        limits: [daily(1, more)],
      },
      simulation: { routes, auth: { accept: { bearer: ['ann', 'bo'] } } },
    });
    const send = (line) => {
      const [key, method, path] = line.split(' ');
      return status(path, { method, ...bearer(key) });
    };
    await send(first);
    return send(second);
  }

  test.each([
    [[], 'bo GET /ping', 429],
    [['instance'], 'bo GET /ping', 429],
    [['provider'], 'bo GET /ping', 429],
    ...['account', 'target', 'credential'].flatMap((part) => [
      [[part], 'bo GET /orgs/1/a', 200],
      [[part], 'ann GET /ping', 429],
    ]),
    [['endpoint'], 'ann GET /orgs/2/a', 429],
    [['endpoint'], 'ann GET /orgs/1/b', 200],
    [['var:org'], 'bo GET /orgs/1/b', 429],
    [['var:org'], 'ann GET /orgs/2/a', 200],
    [['var:org'], 'ann GET /ping', 200],
    [['credential', 'var:org'], 'bo GET /orgs/1/a', 200],
  ])('scope %j: after ann asks /orgs/1/a, %s gets %i', async (by, second, expected) => {
    expect(await secondStatus({ scope: { by } }, 'ann GET /orgs/1/a', second)).toBe(expected);
  });

  test.each([
    [{ endpoints: ['/orgs/*/a'] }, 'GET /orgs/1/a', 429],
    [{ endpoints: ['/orgs/*'] }, 'GET /orgs/1/a', 200],
    [{ endpoints: ['/orgs/**'] }, 'GET /orgs/1/a', 429],
    [{ endpoints: ['/ping/**'] }, 'GET /ping', 429],
    [{ methods: ['POST'] }, 'POST /ping', 429],
    [{ methods: ['POST'] }, 'GET /ping', 200],
    [{ requestsWithVar: 'org' }, 'GET /orgs/1/a', 429],
    [{ requestsWithVar: 'org' }, 'GET /ping', 200],
    [{ authRequests: 'only' }, 'GET /ping', 200],
  ])('appliesTo %j: a second %s gets %i', async (appliesTo, request, expected) => {
    expect(await secondStatus({ appliesTo }, `ann ${request}`, `ann ${request}`)).toBe(expected);
  });

  test.each([
    ['an unknown route', 'ann GET /nothing'],
    ['a wrong key', 'eve GET /ping'],
  ])('%s spends nothing', async (_, first) => {
    expect(await secondStatus({}, first, 'ann GET /ping')).toBe(200);
  });

  test('a missing object and an injected error do spend', async () => {
    const { sim, statuses } = limited(
      [daily(5)],
      { routes: [{ path: '/ping', response: () => undefined }] },
      [{ errors: { nth: 2 } }],
    );
    expect(await statuses(2)).toEqual([404, 500]);
    expect(sim.status().quotas[0].used).toBe(2);
  });

  test('a refusal by one limit spends nothing of another', async () => {
    const { sim, statuses } = limited([daily(5), { name: 'pace', kind: 'rate', rate: '1/m' }]);
    expect(await statuses(3)).toEqual([200, 429, 429]);
    expect(sim.status().quotas[0].used).toBe(1);
  });

  test('a method or a route can cost more, or nothing', async () => {
    const costs = [
      { methods: ['POST'], cost: 5 },
      { endpoints: ['/orgs/**'], cost: 0 },
    ];
    const { statuses } = limited([daily(6, { costs })], { routes });
    expect(await statuses(2, '/ping', { method: 'POST' })).toEqual([200, 429]);
    expect(await statuses(2)).toEqual([200, 429]);
    expect(await statuses(1, '/orgs/1/a')).toEqual([200]);
  });

  test('a 304 is free only of the limits that say so', async () => {
    const { sim, get, status } = limited([daily(5), daily(5, { name: 'other' })], {
      etag: true,
      limits: { daily: { freeNotModified: true } },
    });
    const headers = { 'if-none-match': `W/${(await get()).headers.get('etag')}` };
    expect(await status('/ping', { headers })).toBe(304);
    expect(sim.status().quotas.map(({ used }) => used)).toEqual([1, 2]);
  });
});

describe('how a limit shows itself', () => {
  test('every reading counts the present request, on refusals too', async () => {
    const readings = ['max', 'used', 'remaining', 'reset', 'resetEpoch'];
    const headers = Object.fromEntries(readings.map((name) => [name, `limit:daily.${name}`]));
    const { get, clock } = limited([daily(1)], { headers });
    await clock.advance('23h');
    for (const response of [await get(), await get()]) {
      const shown = readings.map((name) => response.headers.get(name));
      expect(shown).toEqual(['1', '1', '0', '3600', '1767312000']);
    }
  });

  test('Retry-After is the longest wait of the limits that refuse', async () => {
    const { get } = limited([{ name: 'pace', kind: 'rate', rate: '1/m' }, daily(1)]);
    await get();
    expect(retryAfter(await get())).toBe('86400');
  });

  test("the provider's first status and its header name are used", async () => {
    const errors = { rateLimited: { statuses: [403, 429], retryAfterHeader: 'X-Wait' } };
    const refusal = await simulate({ provider: { errors, limits: [daily(0)] } }).get();
    expect([refusal.status, refusal.headers.get('x-wait')]).toEqual([403, '86400']);
  });

  test.each([
    ['seconds', '86400'],
    ['date', 'Fri, 02 Jan 2026 00:00:00 GMT'],
    ['none', null],
  ])('a refusal has its own status, headers, body and Retry-After (%s)', async (form, value) => {
    const refusal = {
      status: 403,
      headers: { 'X-Why': '{limit}' },
      body: { wait: '{retryAfter}' },
      retryAfter: form,
    };
    const response = await limited([daily(0)], { limits: { daily: { refusal } } }).get();
    expect([response.status, response.headers.get('x-why')]).toEqual([403, 'daily']);
    expect([await response.text(), retryAfter(response)]).toEqual(['{"wait":"86400"}', value]);
  });

  test('of two limits with one header name, the one closest to refusing shows', async () => {
    const shows = (name) => ({ headers: { 'X-Left': `limit:${name}.remaining`, 'X-Of': name } });
    const { get } = limited(
      [{ name: 'search', kind: 'rate', rate: '3/s', appliesTo: { methods: ['POST'] } }, daily(9)],
      {
        routes: [PING, route('/ping', 'POST')],
        limits: { search: shows('search'), daily: shows('daily') },
      },
    );
    const shown = ({ headers }) => `${headers.get('x-of')} ${headers.get('x-left')}`;
    expect(shown(await get())).toBe('daily 8');
    expect(shown(await get('/ping', { method: 'POST' }))).toBe('search 2');
  });
});
