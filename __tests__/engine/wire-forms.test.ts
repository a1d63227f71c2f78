import { bearer, PING, simulate } from '../support/simulate';

const wire = async (response) => [response.status, await response.text()];
const post = (body) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});
const quota = (name, max, window, more = {}) => ({ name, kind: 'quota', max, window, ...more });

describe('limit headers', () => {
  /** What a header says at `elapsed` after the start, in a window that opened 250 ms after it. */
  async function reading(value, window = '1m', elapsed = 500) {
    const { get, clock } = simulate({
      provider: { limits: [quota('calls', 10, { fromFirstRequest: window })] },
      simulation: { headers: { 'X-Reading': value } },
    });
    await clock.advance(250);
    await get();
    await clock.advance(elapsed - 250);
    return (await get()).headers.get('x-reading');
  }

  test.each([
    ['reset', '60'],
    ['resetEpoch', '1767225661'],
    ['resetFraction', '59.75'],
    ['resetEpochFraction', '1767225660.25'],
    ['resetDuration', '59.75s'],
    ['resetTime', '2026-01-01T00:01:01Z'],
    ['resetDate', 'Thu, 01 Jan 2026 00:01:01 GMT'],
  ])('%s is written as %s, and never early', async (field, expected) => {
    expect(await reading(`limit:calls.${field}`)).toBe(expected);
  });

  test.each([
    '12ms',
    '1s',
    '1m30s',
    '6m0s',
    '1h0m0s',
    '1h0m5s',
    '1h5m0s',
    '24h0m0s',
    '1m0.5s',
    '1h0m0.012s',
  ])('a duration of %s is written as Go writes it', async (window) =>
    expect(await reading('limit:calls.resetDuration', window, 250)).toBe(window),
  );

  test('readings in braces stand within text', async () => {
    expect(await reading('{limit:calls.used}/{limit:calls.max}; {other}')).toBe('2/10; {other}');
  });

  test('an unknown reading in braces is refused', async () => {
    await expect(reading('left={limit:calls.left}')).rejects.toThrow(/remaining/);
    await expect(reading('left={limit:cals.used}')).rejects.toThrow(/cals/);
  });

  test('the IETF headers have a member for each limit that asks for them and applies', async () => {
    const limits = [
      quota('daily', 100, { period: 'day' }),
      { name: 'burst', kind: 'rate', rate: '2/s', burst: 10 },
      quota('writes', 5, { rolling: '1h' }, { appliesTo: { methods: ['POST'] } }),
      quota('hidden', 5, { period: 'hour' }),
    ];
    const ietf = { ietf: true };
    const { get, clock } = simulate({
      provider: { limits },
      simulation: { limits: { daily: ietf, burst: ietf, writes: ietf } },
    });
    await clock.advance('1h');
    const { headers } = await get();
    expect(headers.get('ratelimit')).toBe('"daily";r=99;t=82800, "burst";r=9;t=1');
    expect(headers.get('ratelimit-policy')).toBe('"daily";q=100;w=86400, "burst";q=10;w=5');
  });
});

describe('what a request spends', () => {
  const echo = { method: 'POST', path: '/run', response: ({ request }) => request.body };

  function spending(limit, appearance = {}) {
    const api = simulate({
      provider: { limits: [quota('units', 10, { period: 'minute' }, limit)] },
      simulation: {
        routes: [echo],
        limits: { units: { headers: { 'X-Left': 'limit:units.remaining' }, ...appearance } },
      },
    });
    async function run(body, headers = {}) {
      const response = await api.get('/run', { ...post(body), headers });
      return [response.status, response.headers.get('x-left')];
    }
    return { ...api, run };
  }

  test.each([
    ['CEL', 'request.body.max', 'response.body.used'],
    ['functions', ({ request }) => request.body.max, ({ response }) => response.body.used],
  ])(
    'with %s, the cost must fit, and the final cost is what stays spent',
    async (_, cost, finalCost) => {
      const { run } = spending({ cost, finalCost });
      expect(await run({ max: 8, used: 2.5 })).toEqual([200, '7']);
      expect(await run({ max: 8, used: 1 })).toEqual([429, '7']);
      expect(await run({ max: 1, used: 4 })).toEqual([200, '3']);
    },
  );

  test('a cost that cannot be worked out is 1, and the journal says why', async () => {
    const { run, sim } = spending({ cost: 'request.body.max' });
    expect(await run({})).toEqual([200, '9']);
    expect(sim.journal()[0].cause).toMatch(/^the cost of the limit "units" failed/);
  });

  test.each([
    [
      undefined,
      400,
      '{"error":"too_costly","message":"This request costs 11, and the limit \\"units\\" holds 10."}',
    ],
    [{ status: 413, body: { asked: '{#cost}', most: '{#max}' } }, 413, '{"asked":11,"most":10}'],
  ])(
    'case %#: a request that can never fit is told no wait, and spends nothing',
    async (tooCostly, status, body) => {
      const { get, run } = spending({ cost: 'request.body.max' }, tooCostly && { tooCostly });
      const response = await get('/run', post({ max: 11 }));
      expect(response.headers.get('retry-after')).toBeNull();
      expect(await wire(response)).toEqual([status, body]);
      expect(await run({ max: 10 })).toEqual([200, '0']);
    },
  );

  test('a scope by a field and a header counts each pair, and no request that lacks one', async () => {
    const { run } = spending({ scope: { by: ['body:to.channel', 'header:X-Team'] } });
    const send = (channel, team) => run({ to: { channel } }, { 'x-team': team });
    expect(await send('a', 'red')).toEqual([200, '9']);
    expect(await send('a', 'red')).toEqual([200, '8']);
    expect(await send('b', 'red')).toEqual([200, '9']);
    expect(await send('a', 'blue')).toEqual([200, '9']);
    expect(await send(undefined, 'red')).toEqual([200, null]);
  });

  test.each([
    [false, ['1', '1', '1']],
    [true, ['2', '3', '4']],
  ])(
    'with countsRefused %s, three refusals name waits of %j, and the last is true',
    async (countsRefused, waits) => {
      const limits = [{ name: 'pace', kind: 'rate', rate: '1/s', countsRefused }];
      const { get, status, clock } = simulate({ provider: { limits } });
      await get();
      for (const wait of waits) expect((await get()).headers.get('retry-after')).toBe(wait);
      await clock.advance(`${waits.at(-1)}s`);
      expect(await status()).toBe(200);
    },
  );

  test.each([
    [false, '9'],
    [true, '8'],
  ])('with countsRefused %s, a refusal by another limit leaves %s', async (countsRefused, left) => {
    const limits = [
      quota('daily', 10, { period: 'day' }, { countsRefused }),
      quota('brief', 1, { period: 'minute' }),
    ];
    const { get } = simulate({
      provider: { limits },
      simulation: { headers: { 'X-Left': 'limit:daily.remaining' } },
    });
    await get();
    const refusal = await get();
    expect([refusal.status, refusal.headers.get('x-left')]).toEqual([429, left]);
  });
});

describe('errors', () => {
  test('a text that is all {#name} becomes a number', async () => {
    const body = {
      code: '{#status}',
      text: '{status}',
      waits: ['{#retryAfter}', '{#retryAfterMs}'],
      other: '{#other}',
    };
    const { get, clock } = simulate({
      provider: { limits: [quota('calls', 1, { period: 'minute' })] },
      simulation: { errors: { rateLimited: { body } } },
    });
    await get();
    await clock.advance(500);
    expect(await wire(await get())).toEqual([
      429,
      '{"code":429,"text":"429","waits":[60,59500],"other":"{#other}"}',
    ]);
  });

  test.each([
    [{ status: 500 }, '{"type":"api_error"}'],
    [{ status: 529 }, '{"type":"overloaded","status":529}'],
    [{ status: 502 }, '<h1>Bad Gateway</h1>'],
    [{ status: 429 }, '{"type":"slow_down"}'],
    [{ status: 529, body: { type: 'own' } }, '{"type":"own"}'],
  ])('an injected %j has the body %s', async (action, body) => {
    const errors = {
      rateLimited: { body: { type: 'slow_down' } },
      injected: { body: { type: 'api_error' } },
      injectedByStatus: {
        529: { body: { type: 'overloaded', status: '{#status}' } },
        502: { body: '<h1>{message}</h1>', contentType: 'text/html' },
      },
    };
    const response = await simulate({ simulation: { errors }, steps: [{ errors: action }] }).get();
    expect(await wire(response)).toEqual([action.status, body]);
    expect(response.headers.get('content-type')).toMatch(
      body.startsWith('<') ? /^text\/html/ : /json/,
    );
  });
});

describe('WWW-Authenticate', () => {
  const BEARER = { type: 'bearer', bearer: { token: 'k' } };
  const header = (name, format = '{value}') => ({
    type: 'header',
    header: { name, value: 'k', format },
  });
  const accept = { header: ['k'] };
  const alsoIn = [{ header: 'Authorization', format: 'Bearer {value}' }];

  test.each([
    ['Bearer', BEARER, { accept: { bearer: ['k'] } }],
    [
      'Basic realm="api"',
      { type: 'basic', basic: { username: 'u', password: 'p' } },
      { accept: { basic: [{ username: 'u', password: 'p' }] } },
    ],
    ['Token', header('Authorization', 'Token {value}'), { accept }],
    [null, header('X-Key'), { accept }],
    ['Bearer', header('X-Key'), { accept, alsoIn }],
  ])('case %#: a 401 offers %s', async (challenge, auth, simulated) => {
    const { get } = simulate({ provider: { auth }, simulation: { auth: simulated } });
    for (const { status, headers } of [await get(), await get(PING.path, bearer('wrong'))])
      expect([status, headers.get('www-authenticate')]).toEqual([401, challenge]);
  });

  test('a key in another place gets through, and is offered nothing', async () => {
    const { get } = simulate({
      provider: { auth: header('X-Key') },
      simulation: { auth: { accept, alsoIn } },
    });
    const { status, headers } = await get(PING.path, bearer('k'));
    expect([status, headers.get('www-authenticate')]).toEqual([200, null]);
  });

  test.each([
    [{ headers: { 'WWW-Authenticate': 'Bearer realm="shop"' } }, 'Bearer realm="shop"'],
    [{ status: 403 }, null],
  ])('an authFailed of %j offers %s', async (authFailed, challenge) => {
    const simulation = { auth: { accept: { bearer: ['k'] } }, errors: { authFailed } };
    const { headers } = await simulate({ provider: { auth: BEARER }, simulation }).get();
    expect(headers.get('www-authenticate')).toBe(challenge);
  });
});
