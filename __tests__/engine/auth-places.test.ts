import { bearer, simulate } from '../support/simulate';
import { logIn, OAUTH, sessions, tokensFrom } from '../support/token-auth';

const BEARER = { type: 'bearer', bearer: { token: { secret: 'key' } } };
const HEADER = { type: 'header', header: { name: 'X-Key', value: 'x', format: 'Key {value}' } };
const BASIC = { type: 'basic', basic: { username: 'x', password: 'x' } };
const oneEach = [
  {
    name: 'daily',
    kind: 'quota',
    max: 1,
    window: { period: 'day' },
    scope: { by: ['credential'] },
  },
];
const any = { any: true };

describe('other places for a credential', () => {
  const alsoIn = [
    { header: 'Authorization', format: 'Bearer {value}' },
    { query: 'key' },
    { cookie: 'sid' },
  ];
  const simulation = { auth: { accept: { header: ['k1'] }, alsoIn } };

  test.each([
    ['', { 'x-key': 'Key k1' }, 200],
    ['', { authorization: 'bearer k1' }, 200],
    ['?key=k1', {}, 200],
    ['', { cookie: 'a=b; sid=k1' }, 200],
    ['?key=k1', { 'x-key': 'Key stale' }, 200],
    ['', { authorization: 'k1' }, 401],
    ['?key=k2', {}, 401],
    ['', {}, 401],
  ])('/ping%s with %j gets %i', async (query, headers, expected) => {
    const { status } = simulate({ provider: { auth: HEADER }, simulation });
    expect(await status(`/ping${query}`, { headers })).toBe(expected);
  });

  test('a key is one caller, wherever it comes', async () => {
    const { status } = simulate({ provider: { auth: HEADER, limits: oneEach }, simulation });
    expect([await status('/ping?key=k1'), await status('/ping', bearer('k1'))]).toEqual([200, 429]);
  });

  test.each([
    [BEARER, [{ header: 'A', query: 'b' }], /has header and query/],
    [BEARER, [{ header: 'A', format: 'Bearer' }], /must contain \{value\}/],
    [{ type: 'none' }, [{ query: 'key' }], /needs accept.any/],
  ])('case %#: a place that cannot work is refused', (auth, alsoIn, message) => {
    const simulation = { auth: { accept: { bearer: ['k1'] }, alsoIn } };
    expect(() => simulate({ provider: { auth }, simulation })).toThrow(message);
  });
});

describe('accepting any credential', () => {
  test.each([
    [BEARER, { authorization: 'Bearer whatever' }, 200],
    [BEARER, { authorization: 'Bearer ' }, 401],
    [BEARER, {}, 401],
    [HEADER, { 'x-key': 'Key whatever' }, 200],
    [HEADER, { 'x-key': 'whatever' }, 401],
    [BASIC, { authorization: `Basic ${btoa('a:b')}` }, 200],
    [BASIC, { authorization: 'Basic !!' }, 401],
  ])('case %#: %j with %j gets %i', async (auth, headers, expected) => {
    const { status } = simulate({ provider: { auth }, simulation: { auth: { accept: any } } });
    expect(await status('/ping', { headers })).toBe(expected);
  });

  test('a key in the query alone, with a quota for each key and no key on show', async () => {
    const { sim, status } = simulate({
      provider: { limits: oneEach },
      simulation: { auth: { accept: any, alsoIn: [{ query: 'key' }] } },
    });
    const seen = [await status('/ping', bearer('hunter1'))];
    for (const key of ['', 'hunter1', 'hunter2', 'hunter1'])
      seen.push(await status(`/ping?key=${key}`));
    expect(seen).toEqual([401, 401, 200, 200, 429]);
    expect(JSON.stringify(sim.status())).not.toContain('hunter');
  });

  test('any client gets a token, which still expires', async () => {
    const { sim, clock, status } = simulate({ ...OAUTH, simulation: { auth: { accept: any } } });
    const { access_token: token } = await tokensFrom(sim);
    expect(await status('/ping', bearer(token))).toBe(200);
    await clock.advance('10m');
    expect([await status('/ping', bearer(token)), await status('/ping', bearer('own'))]).toEqual([
      401, 200,
    ]);
  });

  test('any user logs in', async () => {
    const { sim } = simulate({ ...sessions(), simulation: { auth: { accept: any } } });
    expect((await logIn(sim, 'anything')).status).toBe(200);
  });
});

test.each([
  [BEARER, 'Bearer'],
  [BASIC, 'Basic realm="api"'],
  [
    { type: 'header', header: { name: 'Authorization', value: 'x', format: 'Token {value}' } },
    'Token',
  ],
  [HEADER, null],
])('case %#: a 401 under %j offers %s', async (auth, challenge) => {
  const { get } = simulate({ provider: { auth }, simulation: { auth: { accept: any } } });
  expect((await get()).headers.get('www-authenticate')).toBe(challenge);
});

test('a session token without its format counts as none', async () => {
  const { provider, simulation } = sessions();
  const { json } = simulate({
    provider,
    simulation: { ...simulation, errors: { authMissing: { body: -1 } } },
  });
  expect(await json('/ping', { headers: { authorization: 'Basic abc' } })).toBe(-1);
});
