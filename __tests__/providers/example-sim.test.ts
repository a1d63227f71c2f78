import { createFakeClock, createSimulator } from 'tapyr-sim';

async function start(options = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'example-sim', clock, ...options });
  const requestToken = (secret = 'sim-secret') =>
    sim.fetch(`${sim.baseUrl}/oauth/token`, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`sim-client:${secret}`)}` },
      body: new URLSearchParams({ grant_type: 'client_credentials' }),
    });
  const grant = await (await requestToken()).json();
  const get = (path) =>
    sim.fetch(sim.baseUrl + path, { headers: { authorization: `Bearer ${grant.access_token}` } });
  /** Keeps to the rate, for tests that make many requests. */
  const json = async (path) => {
    await clock.advance('100ms');
    return (await get(path)).json();
  };
  return { clock, grant, requestToken, get, json };
}

const wire = async (response) => [response.status, await response.text()];
const idsOf = (items) => items.map(({ id }) => id);

describe('auth and limits', () => {
  it('grants a token that lasts one hour', async () => {
    const { clock, grant, get } = await start();
    expect(grant).toEqual({
      access_token: expect.any(String),
      token_type: 'Bearer',
      expires_in: 3600,
    });
    await clock.advance('59m59.999s');
    expect((await get('/about')).status).toBe(200);
    await clock.advance(1);

    const refused = await get('/about');
    expect(refused.headers.get('www-authenticate')).toBe('Bearer');
    expect(await wire(refused)).toEqual([
      401,
      '{"error":{"code":"unauthorized","message":"The credentials are wrong or have expired."}}',
    ]);
  });

  it('refuses a wrong secret as RFC 6749 words it', async () => {
    const refused = await (await start()).requestToken('wrong');
    expect([refused.status, (await refused.json()).error]).toEqual([401, 'invalid_client']);
  });

  it('shows the daily quota in headers, with the token request counted', async () => {
    const { clock, get } = await start();
    await clock.advance('10m');

    expect(Object.fromEntries((await get('/about')).headers)).toMatchObject({
      'x-ratelimit-limit': '5000',
      'x-ratelimit-remaining': '4998',
      'x-ratelimit-reset': '85800',
    });
  });

  it('refuses until midnight once the day is spent', async () => {
    const { get } = await start({ scenario: { steps: [{ limits: { daily: { max: 1 } } }] } });
    const refused = await get('/about');

    expect(Object.fromEntries(refused.headers)).toMatchObject({
      'x-ratelimit-remaining': '0',
      'retry-after': '86400',
    });
    expect(await wire(refused)).toEqual([
      429,
      '{"error":{"code":"rate_limited","message":"The limit \\"daily\\" is used up."}}',
    ]);
  });

  it.each([
    ['/barns', 404, 'not_found', 'Nothing is at /v1/barns.'],
    ['/devices/devices-12', 404, 'not_found', 'Nothing is at /v1/devices/devices-12.'],
    ['/sites/sites-3/devices', 404, 'not_found', 'Nothing is at /v1/sites/sites-3/devices.'],
    ['/devices/sites-0/sensors', 404, 'not_found', 'Nothing is at /v1/devices/sites-0/sensors.'],
    ['/sites?page=last', 400, 'bad_request', 'The parameter page is not valid.'],
    ['/alerts?cursor=junk', 400, 'bad_request', 'The parameter cursor is not valid.'],
  ])('answers %s with %i', async (path, status, code, message) => {
    const { get } = await start();
    expect(await wire(await get(path))).toEqual([
      status,
      `{"error":{"code":"${code}","message":"${message}"}}`,
    ]);
  });
});

describe('pagination', () => {
  it('numbers the pages of sites', async () => {
    const { data, ...envelope } = await (await start()).json('/sites?page=2');
    expect([idsOf(data), envelope]).toEqual([['sites-2'], { page: 2, pages: 2, total: 3 }]);
  });

  it("pages a site's devices by offset", async () => {
    const { data, ...envelope } = await (await start()).json('/sites/sites-1/devices?offset=3');
    expect([idsOf(data), envelope]).toEqual([['devices-7'], { offset: 3, total: 4 }]);
  });

  it("links from one page of a device's sensors to the next", async () => {
    const { get } = await start();
    const first = await get('/devices/devices-1/sensors');
    const link = /^<https:\/\/example-sim\.test\/v1(.+)>; rel="next"$/.exec(
      first.headers.get('link') ?? '',
    );
    const second = await get(link?.[1]);

    expect(idsOf(await first.json())).toEqual(['sensors-3', 'sensors-4']);
    expect(idsOf(await second.json())).toEqual(['sensors-5']);
    expect(second.headers.get('link')).toBeNull();
  });

  it('sends the cursor for alerts in a header, on every page but the last', async () => {
    const { get, json } = await start();
    const first = await get('/alerts?limit=20');
    const second = await get(`/alerts?limit=20&cursor=${first.headers.get('x-next-cursor')}`);
    const { data, total } = await json('/alerts?limit=100');

    expect(total).toBe(24);
    expect([...(await first.json()).data, ...(await second.json()).data]).toEqual(data);
    expect(second.headers.get('x-next-cursor')).toBeNull();
  });

  it('continues visits after an id', async () => {
    const { json } = await start();
    const { data, has_more } = await json('/visits?after=visits-9');

    expect((await json('/visits?after=visits-4')).has_more).toBe(true);
    expect([idsOf(data), has_more]).toEqual([['visits-10', 'visits-11'], false]);
  });
});

describe('data', () => {
  it.each([
    [{}, 12],
    [{ sites: 2, devices: 7 }, 14],
  ])('agrees on each device across the routes, with the inventory %j', async (inventory, count) => {
    const { json } = await start({ inventory });
    const { data: alerts } = await json('/alerts?limit=100');
    const statuses = new Map();

    for (const site of (await json('/sites?per_page=100')).data) {
      const { data: devices } = await json(`/sites/${site.id}/devices?limit=100`);
      expect(devices).toHaveLength(site.device_count);

      for (const { reports_sent, ...device } of devices) {
        const alone = await json(`/devices/${device.id}`);
        expect(alone).toMatchObject({ ...device, site_id: site.id });
        expect(alone.reports_sent).toBeGreaterThanOrEqual(reports_sent);

        const value = device.status === 'online' ? expect.any(Number) : null;
        expect(await json(`/devices/${device.id}/sensors?per_page=100`)).toMatchObject(
          ['temperature', 'humidity', 'moisture'].map((kind) => ({
            device_id: device.id,
            kind,
            value,
          })),
        );
        statuses.set(device.id, device.status);
      }
    }
    expect(statuses.size).toBe(count);
    expect(new Set(statuses.values())).toEqual(new Set(['online', 'offline']));
    expect(new Set(alerts.map((alert) => alert.device_id))).toEqual(new Set(statuses.keys()));
  });

  it('keeps every visit within the coming week, whatever the date', async () => {
    const clock = createFakeClock({ start: '2031-07-19T13:37:00Z' });
    const { data } = await (await (await start({ clock })).get('/visits?limit=100')).json();
    const daysAhead = data.map(({ due_at }) => (Date.parse(due_at) - clock.now()) / 86_400_000);

    expect(daysAhead).toHaveLength(12);
    expect(daysAhead.filter((days) => !(days > 0 && days <= 7))).toEqual([]);
  });
});
