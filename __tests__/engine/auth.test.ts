import * as openid from 'openid-client';
import { bearer, simulate } from '../support/simulate';
import { logIn, OAUTH, requestToken, sessions, tokensFrom } from '../support/token-auth';

const basic = (pair) => `Basic ${Buffer.from(pair).toString('base64')}`;

describe('static credentials', () => {
  const BEARER = { type: 'bearer', bearer: { token: { secret: 'key' } } };
  const HEADER = { type: 'header', header: { name: 'X-Key', value: 'x', format: 'Key {value}' } };
  const BASIC = { type: 'basic', basic: { username: 'x', password: 'x' } };
  const accept = { bearer: ['k1'], header: ['k1'], basic: [{ username: 'zoë', password: 'a:b' }] };

  test.each([
    [BEARER, { authorization: 'Bearer k1' }, 200],
    [BEARER, { authorization: 'bearer k1' }, 200],
    [BEARER, { authorization: 'token k1' }, 401],
    [BEARER, { authorization: 'Bearer k2' }, 401],
    [BEARER, {}, 401],
    [HEADER, { 'x-key': 'Key k1' }, 200],
    [HEADER, { 'x-key': 'k1' }, 401],
    [BASIC, { authorization: basic('zoë:a:b') }, 200],
    [BASIC, { authorization: basic('zoë:a') }, 401],
  ])('case %#: %j with %j gets %i', async (auth, headers, expected) => {
    const { status } = simulate({ provider: { auth }, simulation: { auth: { accept } } });
    expect(await status('/ping', { headers })).toBe(expected);
  });

  test('a package can accept other schemes, and fail with a 200', async () => {
    const { json } = simulate({
      provider: { auth: BEARER },
      simulation: {
        auth: { accept, schemes: ['Bearer', 'token'] },
        errors: { authFailed: { status: 200, body: 0 }, authMissing: { body: -1 } },
      },
    });
    expect(await json('/ping', { headers: { authorization: 'Token k1' } })).toEqual({ ok: true });
    expect([await json('/ping', bearer('k2')), await json()]).toEqual([0, -1]);
  });

  test("a failure has the provider's first status", async () => {
    const provider = { auth: BEARER, errors: { authFailed: { statuses: [403, 401] } } };
    expect(await simulate({ provider, simulation: { auth: { accept } } }).status()).toBe(403);
  });
});

describe('OAuth2', () => {
  test.each([
    ['the header', openid.ClientSecretBasic],
    ['the form', openid.ClientSecretPost],
  ])('openid-client, with credentials in %s, lives through both expiries', async (_, style) => {
    const { sim, clock, status } = simulate({
      ...OAUTH,
      steps: [{ at: '15m', tokenExpiry: true }],
    });
    const server = { issuer: 'https://login.shop.test', token_endpoint: sim.tokenUrl };
    const config = new openid.Configuration(server, 'app', {}, style('app-secret'));
    config[openid.customFetch] = sim.fetch;
    const grant = async () => bearer((await openid.clientCredentialsGrant(config)).access_token);

    const first = await grant();
    await clock.advance('9m59.999s');
    expect(await status('/ping', first)).toBe(200);
    await clock.advance(1);
    expect(await status('/ping', first)).toBe(401);

    const second = await grant();
    expect(await status('/ping', second)).toBe(200);
    await clock.advance('5m');
    expect(await status('/ping', second)).toBe(401);
    expect(await status('/ping', await grant())).toBe(200);
    expect(sim.status().stats.tokens_issued).toBe(3);
  });

  test('a token comes with its type and lifetime, from another origin', async () => {
    const { sim } = simulate(OAUTH);
    expect(sim.tokenUrl).toBe('https://login.shop.test/token');
    expect(await (await requestToken(sim)).text()).toMatch(
      /^{"access_token":"sim_[0-9a-f]{32}","token_type":"Bearer","expires_in":600}$/,
    );
  });

  test.each([
    [{ client_secret: 'wrong' }, 401, 'invalid_client'],
    [{ grant_type: '' }, 400, 'invalid_request'],
    [{ grant_type: 'password' }, 400, 'unsupported_grant_type'],
    [{ grant_type: 'refresh_token' }, 400, 'unsupported_grant_type'],
  ])('%j gets %i %s', async (fields, status, error) => {
    const response = await requestToken(simulate(OAUTH).sim, fields);
    expect([response.status, (await response.json()).error]).toEqual([status, error]);
  });

  test.each([
    ['grant_type=refresh_token', 'Send refresh_token.'],
    ['grant_type=client_credentials&grant_type=password', 'Send grant_type only once.'],
  ])('%s is an invalid_request', async (body, description) => {
    const { sim } = simulate({
      ...OAUTH,
      simulation: { auth: { ...OAUTH.simulation.auth, refresh: {} } },
    });
    const headers = { authorization: basic('app:app-secret') };
    const response = await sim.fetch(sim.tokenUrl, { method: 'POST', headers, body });
    expect(await response.json()).toEqual({
      error: 'invalid_request',
      error_description: description,
    });
  });

  test.each([
    [true, 400],
    [false, 200],
  ])('with rotate: %s, a used refresh token gets %i', async (rotate, expected) => {
    const auth = { ...OAUTH.simulation.auth, refresh: { rotate } };
    const { sim, status } = simulate({ ...OAUTH, simulation: { auth } });
    const grant = {
      grant_type: 'refresh_token',
      refresh_token: (await tokensFrom(sim)).refresh_token,
    };
    expect(await status('/ping', bearer((await tokensFrom(sim, grant)).access_token))).toBe(200);
    expect((await requestToken(sim, grant)).status).toBe(expected);
  });

  test.each([
    ['include', [200, 200, 429, 429]],
    ['only', [200, 200, 200, 200]],
    ['exclude', [200, 200, 200, 200, 429]],
  ])(
    'authRequests: %s counts them so, and a new token brings no new quota',
    async (authRequests, expected) => {
      const limit = { name: 'daily', kind: 'quota', max: 2, window: { period: 'day' } };
      const limits = [{ ...limit, scope: { by: ['credential'] }, appliesTo: { authRequests } }];
      const { sim, status } = simulate({ ...OAUTH, provider: { ...OAUTH.provider, limits } });
      let token;
      for (const round of expected.keys()) {
        if (round === 0 || round === 2) token = (await tokensFrom(sim)).access_token ?? token;
        else await status('/ping', bearer(token));
      }
      expect(sim.journal().map((entry) => entry.status)).toEqual(expected);
      expect(JSON.stringify(sim.status())).not.toMatch(/sim_|app-secret/);
    },
  );
});

describe('session login', () => {
  test('a session lasts until its logout', async () => {
    const { sim, status } = simulate(sessions());
    const { token, expiresIn } = await (await logIn(sim)).json();
    expect([expiresIn, await status('/ping', bearer(token))]).toEqual([600, 200]);
    expect(sim.status().stats).toMatchObject({ open_sessions: 1, logged_out: 0 });

    await status('/logout', { method: 'POST', ...bearer(token) });
    expect(await status('/ping', bearer(token))).toBe(401);
    expect(sim.status().stats).toMatchObject({ open_sessions: 0, logged_out: 1 });
  });

  test('a cookie session expires on the simulated clock, and is then forgotten', async () => {
    const { sim, clock, status } = simulate(sessions({ cookie: 'sid' }));
    const [cookie] = (await logIn(sim)).headers.get('set-cookie').split(';');
    const init = { headers: { cookie: `theme=dark; ${cookie}` } };
    expect(await status('/ping', init)).toBe(200);
    await clock.advance('10m');
    expect([await status('/ping', init), sim.status().stats.open_sessions]).toEqual([401, 0]);
  });

  test('a login needs both values, and answers in the shape of loginResponse', async () => {
    const { provider, simulation } = sessions();
    const auth = { ...simulation.auth, tokenLifetime: '5m', loginResponse: 'login.json' };
    const fixtures = { 'login.json': '{"data":{"t":"{token}","ttl":{expiresIn}}}' };
    const { sim } = simulate({ provider, simulation: { auth }, fixtures });
    expect((await logIn(sim, 'admin')).status).toBe(401);
    expect(await (await logIn(sim)).text()).toMatch(/^{"data":{"t":"sim_\w+","ttl":300}}$/);
  });
});

describe('an auth plugin', () => {
  const options = {
    provider: { auth: { type: 'plugin', plugin: { name: 'in_query', config: { param: 'k' } } } },
    simulation: { auth: { accept: { plugin: { key: 'sesame' } } } },
  };
  const inQuery = {
    name: 'in_query',
    simulate: ({ config, accept }) => ({
      credentialOf: (request) => request.query.get(config.param) ?? undefined,
      callerOf: (key) => (key === accept.key ? 'owner' : undefined),
    }),
  };

  test('decides who gets through', async () => {
    const { status } = simulate({ ...options, authPlugins: [inQuery] });
    expect([await status('/ping?k=sesame'), await status('/ping?k=no')]).toEqual([200, 401]);
  });

  test('is known only to the simulator that it was passed to', () => {
    simulate({ ...options, authPlugins: [inQuery] });
    expect(() => simulate(options)).toThrow(/no auth plugin "in_query".*authPlugins option/);
  });
});
