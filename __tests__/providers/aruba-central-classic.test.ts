import { createFakeClock, createSimulator } from 'tapyr-sim';

const APS = '/monitoring/v2/aps';
const LISTS = {
  aps: APS,
  switches: '/monitoring/v1/switches',
  gateways: '/monitoring/v1/gateways',
  sites: '/central/v2/sites',
};
const INVALID_TOKEN =
  '{"error":"invalid_token","error_description":"The access token is invalid or has expired"}';

function start(options = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'aruba-central-classic', clock, ...options });
  const get = (path, token = 'sim-access-token') =>
    sim.fetch(sim.baseUrl + path, { headers: { authorization: `Bearer ${token}` } });
  const refresh = (changes = {}) => {
    const query = new URLSearchParams({
      client_id: 'sim-client',
      client_secret: 'sim-secret',
      grant_type: 'refresh_token',
      refresh_token: 'sim-refresh-token',
      ...changes,
    });
    return sim.fetch(`${sim.baseUrl}/oauth2/token?${query.toString()}`, { method: 'POST' });
  };
  const json = async (path) => (await get(path)).json();
  const all = async (key, query = '') => (await json(`${LISTS[key]}?limit=1000${query}`))[key];
  return { clock, sim, get, refresh, json, all };
}

const wire = async (response) => [response.status, await response.text()];

const limitHeaders = ({ headers }) =>
  Object.fromEntries([...headers].filter(([name]) => /^(x-ratelimit|retry-after)/.test(name)));

describe('tokens', () => {
  it('answers a refresh with a new pair, whose access token works', async () => {
    const { get, refresh } = start();
    const pair = await (await refresh()).json();

    expect(pair).toEqual({
      refresh_token: expect.stringMatching(/^sim_/),
      token_type: 'bearer',
      access_token: expect.stringMatching(/^sim_/),
      expires_in: 7200,
    });
    expect((await get(APS, pair.access_token)).status).toBe(200);
    expect((await get(APS, pair.refresh_token)).status).toBe(401);
  });

  it('takes each refresh token once, and then its replacement', async () => {
    const { refresh } = start();
    const { refresh_token } = await (await refresh()).json();

    expect(await wire(await refresh())).toEqual([
      400,
      '{"error":"invalid_request","error_description":"Invalid refresh_token"}',
    ]);
    expect((await refresh({ refresh_token })).status).toBe(200);
  });

  it.each([
    [{ client_secret: 'wrong' }, 401, 'invalid_client'],
    [{ client_id: 'wrong' }, 401, 'invalid_client'],
    [{ grant_type: 'client_credentials' }, 400, 'unsupported_grant_type'],
  ])('refuses a refresh with %j, and leaves the token unspent', async (changes, status, error) => {
    const { refresh } = start();
    const refused = await refresh(changes);

    expect([refused.status, (await refused.json()).error]).toEqual([status, error]);
    expect((await refresh()).status).toBe(200);
  });

  it('leaves the refresh token unspent when a limit refuses the refresh', async () => {
    const { clock, get, refresh } = start();
    for (let sent = 0; sent < 7; sent++) await get(LISTS.sites);

    expect((await refresh()).status).toBe(429);
    await clock.advance('1s');
    expect((await refresh()).status).toBe(200);
  });

  it('ends an access token after exactly two hours, with invalid_token in the body', async () => {
    const { clock, get } = start();
    await clock.advance('1h59m59.999s');
    expect((await get(LISTS.sites)).status).toBe(200);
    await clock.advance(1);
    expect(await wire(await get(LISTS.sites))).toEqual([401, INVALID_TOKEN]);
  });

  it.each([
    ['359h59m', 200],
    ['360h', 400],
  ])('answers a refresh token that lay unused for %s with %i', async (idle, status) => {
    const { clock, refresh } = start();
    await clock.advance(idle);
    expect((await refresh()).status).toBe(status);
  });
});

describe('limits', () => {
  it('refuses the eighth request of a second, and names no wait', async () => {
    const { get } = start();
    expect(limitHeaders(await get(LISTS.sites))).toEqual({
      'x-ratelimit-limit-day': '5000',
      'x-ratelimit-remaining-day': '4999',
      'x-ratelimit-limit-second': '7',
      'x-ratelimit-remaining-second': '6',
    });
    for (let sent = 1; sent < 7; sent++) expect((await get(LISTS.sites)).status).toBe(200);

    const refused = await get(LISTS.sites);
    expect(await wire(refused)).toEqual([429, '{"message":"API rate limit exceeded"}']);
    expect(limitHeaders(refused)).toEqual({
      'x-ratelimit-limit-day': '5000',
      'x-ratelimit-remaining-day': '4993',
      'x-ratelimit-limit-second': '7',
      'x-ratelimit-remaining-second': '0',
    });
  });

  it('keeps a spent day across a refresh, and starts again at midnight GMT', async () => {
    const { clock, get, refresh } = start({
      scenario: { steps: [{ limits: { daily: { max: 2 } } }] },
    });
    await get(LISTS.sites);
    await clock.advance('23h59m');
    const { access_token } = await (await refresh()).json();
    await clock.advance('59.999s');

    const refused = await get(LISTS.sites, access_token);
    expect(refused.status).toBe(429);
    expect(limitHeaders(refused)).toEqual({
      'x-ratelimit-limit-day': '2',
      'x-ratelimit-remaining-day': '0',
      'x-ratelimit-limit-second': '7',
      'x-ratelimit-remaining-second': '7',
    });
    await clock.advance(1);
    expect((await get(LISTS.sites, access_token)).status).toBe(200);
  });
});

describe('lists', () => {
  it('sends 100 items by default, and the rest from an offset', async () => {
    const { json, all } = start();
    const [first, second] = [await json(APS), await json(`${APS}?offset=100`)];

    expect([first.count, second.count]).toEqual([100, 8]);
    expect([...first.aps, ...second.aps]).toEqual(await all('aps'));
  });

  it.each([
    ['aps', 108],
    ['switches', 12],
    ['gateways', 6],
    ['sites', 6],
  ])('gives the total of %s only when asked for it', async (key, total) => {
    const { get } = start();
    const pastTheEnd = `${LISTS[key]}?offset=500`;
    const withTotal = `{"${key}":[],"count":0,"total":${total}}`;

    expect(await (await get(pastTheEnd)).text()).toBe(`{"${key}":[],"count":0}`);
    expect(await (await get(`${pastTheEnd}&calculate_total=true`)).text()).toBe(withTotal);
    expect(await (await get(`${pastTheEnd}&calculate_total=True`)).text()).toBe(withTotal);
  });

  it('counts clients only when asked to, and none on an access point that is down', async () => {
    const { all } = start();
    expect((await all('aps')).filter((ap) => 'client_count' in ap)).toEqual([]);

    const aps = await all('aps', '&calculate_client_count=true');
    const down = aps.filter(({ status }) => status === 'Down');
    expect(aps.every((ap) => Number.isInteger(ap.client_count))).toBe(true);
    expect(down.length).toBeGreaterThan(0);
    for (const ap of down) {
      expect(ap).toMatchObject({
        client_count: 0,
        down_reason: 'Access point disconnected',
        radios: [{ status: 'Down' }, { status: 'Down' }],
      });
    }
  });

  it.each([
    [`${APS}?limit=1001`, 400, '{"description":"Invalid value for limit"}'],
    [`${APS}?offset=first`, 400, '{"description":"Invalid value for offset"}'],
    ['/monitoring/v2/toasters', 404, '{"message":"Not found"}'],
  ])('answers %s with %i', async (path, status, body) => {
    expect(await wire(await start().get(path))).toEqual([status, body]);
  });
});

describe('data', () => {
  it.each([{}, { sites: 8, aps: 3, switches: 0 }])(
    'gives each site the devices that name it, with the inventory %j',
    async (inventory) => {
      const { all } = start({ inventory });
      const devices = [await all('aps'), await all('switches'), await all('gateways')].flat();
      const sites = await all('sites');
      const devicesAt = (site) => devices.filter((device) => device.site === site.site_name);

      expect(sites.flatMap(devicesAt)).toHaveLength(devices.length);
      for (const site of sites) expect(devicesAt(site)).toHaveLength(site.associated_device_count);
      for (const field of ['serial', 'name', 'macaddr', 'ip_address']) {
        expect(new Set(devices.map((device) => device[field])).size).toBe(devices.length);
      }
    },
  );

  it('agrees on a site between its details, its switches and its swarm', async () => {
    const { all } = start();
    const [aps, switches] = [await all('aps'), await all('switches')];

    for (const site of await all('sites')) {
      const isHere = (device) => device.site === site.site_name;
      const { name, ...address } = site.site_details;
      const masters = aps.filter((ap) => isHere(ap) && ap.swarm_master);

      expect(site).toMatchObject({ site_name: name, ...address });
      expect(masters).toHaveLength(1);
      const { swarm_id, public_ip_address } = masters[0];
      expect(aps.filter((ap) => ap.swarm_id === swarm_id)).toEqual(aps.filter(isHere));
      expect(switches.filter(isHere)).toMatchObject(
        new Array(2).fill({ site_id: site.site_id, public_ip_address }),
      );
    }
  });

  it("moves a gateway's uptime with the clock", async () => {
    const { clock, all } = start();
    const before = await all('gateways');
    await clock.advance('90s');

    expect((await all('gateways')).map(({ uptime }) => uptime)).toEqual(
      before.map(({ uptime }) => uptime + 90),
    );
  });
});
