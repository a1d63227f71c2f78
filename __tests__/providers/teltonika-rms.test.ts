import { createFakeClock, createSimulator } from 'tapyr-sim';

const BASE = 'https://rms.test/api';
const KEY = { authorization: 'Bearer sim-api-key' };
const NOT_FOUND = '404 {"success":false,"errors":[{"code":"NOT_FOUND","message":"Not found."}]}';
const REFUSED =
  '429 {"success":false,"errors":[{"code":"TOO_MANY_REQUESTS","message":"Too many requests."}]}';

function rms(options = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'teltonika-rms', baseUrl: BASE, clock, ...options });
  const get = (path, headers = KEY) => sim.fetch(BASE + path, { headers });
  const read = async (path) => (await (await get(path)).json()).data;
  return { clock, get, read };
}

const wire = async (response) => `${response.status} ${await response.text()}`;
const epochOf = (time) => String(Date.parse(time) / 1000);
const quotaOf = ({ headers }) =>
  ['limit', 'remaining', 'reset'].map((name) => headers.get(`x-ratelimit-${name}`));

describe('errors', () => {
  test.each([{ authorization: 'Bearer wrong' }, {}])('%j is unauthorized', async (headers) => {
    expect(await wire(await rms().get('/devices', headers))).toBe(
      '401 {"success":false,"errors":[{"code":"UNAUTHORIZED","message":"Unauthorized."}]}',
    );
  });

  test.each([
    '/routers',
    '/devices/1000000',
    '/devices/1000031',
    '/devices/01000001',
    '/devices/1000001.0',
    '/devices/router',
    '/companies/1000001',
  ])('%s is not found', async (path) => {
    expect(await wire(await rms().get(path))).toBe(NOT_FOUND);
  });

  test('a malformed offset is named as the source of the error', async () => {
    expect(await wire(await rms().get('/devices?offset=x'))).toBe(
      '400 {"success":false,"errors":[{"code":"BAD_REQUEST","source":"offset",' +
        '"message":"offset must be a whole number from 0"}]}',
    );
  });
});

describe('limits', () => {
  test('the month opens at the first request, and its reset is an epoch', async () => {
    const { clock, get } = rms();
    await clock.advance('100h');
    const reset = epochOf('2026-02-04T04:00:00Z');
    expect(quotaOf(await get('/tags'))).toEqual(['100000', '99999', reset]);

    await clock.advance('719h');
    expect(quotaOf(await get('/tags'))).toEqual(['100000', '99998', reset]);

    await clock.advance('3h');
    const nextReset = epochOf('2026-03-06T06:00:00Z');
    expect(quotaOf(await get('/tags'))).toEqual(['100000', '99999', nextReset]);
  });

  test('a spent month refuses until its reset', async () => {
    const { clock, get } = rms({ scenario: { steps: [{ limits: { monthly: { max: 1 } } }] } });
    await get('/tags');
    await clock.advance('719h');

    const refusal = await get('/tags');
    expect(await wire(refusal)).toBe(REFUSED);
    expect(quotaOf(refusal)).toEqual(['1', '0', epochOf('2026-01-31T00:00:00Z')]);
    expect(refusal.headers.get('retry-after')).toBe('3600');

    await clock.advance('1h');
    expect((await get('/tags')).status).toBe(200);
  });

  test('the fifth request in an instant is refused, and spends nothing of the month', async () => {
    const { get } = rms();
    for (let sent = 0; sent < 4; sent++) expect((await get('/tags')).status).toBe(200);
    const refusal = await get('/tags');
    expect(await wire(refusal)).toBe(REFUSED);
    expect(refusal.headers.get('retry-after')).toBe('1');
    expect(refusal.headers.get('x-ratelimit-remaining')).toBe('99996');
  });

  test('two requests may be in progress at once', async () => {
    const { clock, get } = rms({ scenario: { steps: [{ latency: { p50: '1s', p99: '1s' } }] } });
    const responses = await clock.run(() => Promise.all([1, 2, 3].map(() => get('/tags'))));
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 429]);
  });
});

describe('lists', () => {
  test('a page has the envelope, the total and only the fields asked for', async () => {
    expect(await wire(await rms().get('/devices?offset=10&limit=2&fields=id,name,colour'))).toBe(
      '200 {"success":true,"data":[{"id":1000011,"name":"router-2-1"},' +
        '{"id":1000012,"name":"router-2-2"}],"meta":{"total":30}}',
    );
  });

  test('a page holds ten items unless the client asks for more', async () => {
    const { read } = rms();
    expect(await read('/devices')).toHaveLength(10);
    expect(await read('/devices?limit=5000')).toHaveLength(30);
    expect(await read('/devices?offset=30')).toEqual([]);
  });

  test.each([
    ['/devices?id=1000002,1000030,7', [1000002, 1000030]],
    ['/devices?q=ROUTER-2-1', [1000011, 1000020]],
    ['/devices?q=router-2&id=1000001,1000012', [1000012]],
    ['/companies?q=marine', [5002]],
    ['/tags?q=fleet', [70002, 70005, 70008]],
  ])('%s lists and counts only what matches', async (path, ids) => {
    const { data, meta } = await (await rms().get(path)).json();
    expect(data.map(({ id }) => id)).toEqual(ids);
    expect(meta.total).toBe(ids.length);
  });

  test('the status parameter follows the devices as they come and go', async () => {
    const { clock, read } = rms();
    for (let round = 0; round < 3; round++) {
      const devices = await read('/devices?limit=100&fields=id,status');
      for (const [status, word] of ['offline', 'online', 'not_activated'].entries()) {
        expect(await read(`/devices?limit=100&fields=id,status&status=${word}`)).toEqual(
          devices.filter((device) => device.status === status),
        );
      }
      await clock.advance('10m');
    }
  });
});

describe('data', () => {
  test('a device alone is the device of the list', async () => {
    const { get, read } = rms();
    const [device] = await read('/devices?offset=13&limit=1');
    expect(await (await get(`/devices/${device.id}`)).json()).toEqual({
      success: true,
      data: device,
    });
  });

  test('a company alone lacks two fields of the list', async () => {
    const { read } = rms();
    const [owner, company] = await read('/companies');
    const alone = await read(`/companies/${company.id}`);
    expect(alone).toMatchObject({ level: 2, parent_id: owner.id, parent_name: owner.name });
    expect(Object.keys(company).filter((field) => !(field in alone))).toEqual([
      'can_use_parent_license',
      'remaining_data',
    ]);
    expect(company).toMatchObject(alone);
  });

  test.each([{}, { tags: 5, devices: 7 }])(
    'companies and tags count the devices that name them, with the inventory %j',
    async (inventory) => {
      const { read } = rms({ inventory });
      const devices = await read('/devices?limit=100');
      const companies = await read('/companies');
      const tags = await read('/tags?limit=100');
      const count = (wanted) => devices.filter(wanted).length;

      expect(companies.map(({ devices_count }) => devices_count)).toEqual(
        companies.map(({ id, name }) =>
          count((device) => device.company_id === id && device.company_name === name),
        ),
      );
      expect(tags.map(({ devices_count }) => devices_count)).toEqual(
        tags.map(({ id, name, company_id }) =>
          count(
            ({ tags: [tag], ...device }) =>
              tag.id === id && tag.name === name && device.company_id === company_id,
          ),
        ),
      );
      expect(tags.reduce((sum, tag) => sum + tag.devices_count, 0)).toBe(devices.length);
    },
  );

  test('a company without tags has devices without tags', async () => {
    expect(await rms({ inventory: { tags: 0 } }).read('/devices/1000001?fields=tags')).toEqual({
      tags: [],
    });
  });

  test('the readings and the last report of a device follow its status', async () => {
    const { clock, read } = rms({ inventory: { devices: 30 } });
    await clock.advance('1h5m');
    const devices = await read('/devices?limit=100');
    const states = devices.map(({ status, connection_state, last_connection_at, signal }) =>
      JSON.stringify([status, connection_state, last_connection_at, signal !== null]),
    );
    expect(new Set(states)).toEqual(
      new Set([
        '[0,"Disconnected","2026-01-01 01:00:00",false]',
        '[1,"Connected","2026-01-01 01:04:00",true]',
        '[2,"Disconnected",null,false]',
      ]),
    );
  });

  test('the default seed keeps its values', async () => {
    expect(await rms().read('/devices/1000001')).toMatchObject({
      serial: '1195325501',
      mac: '02:13:F2:E1:A3:37',
      imei: '863499534198024',
      iccid: '8903582264860743369',
      created_at: '2024-12-31 14:47:56',
      temperature: 460,
    });
  });
});
