import { createFakeClock, createSimulator } from 'tapyr-sim';

const BASE = 'https://meraki.test/api/v1';
const KEY = { authorization: 'Bearer sim-api-key' };
const ORG = '/organizations/1122522';
const OTHER_ORG = '/organizations/1772278';

const LISTS = {
  networks: '/networks',
  devices: '/devices',
  availabilities: '/devices/availabilities',
  uplinks: '/appliance/uplink/statuses',
  wireless: '/wireless/clients/overview/byDevice',
};

function meraki(options = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'meraki-dashboard', baseUrl: BASE, clock, ...options });
  const get = (path, headers = KEY) => sim.fetch(BASE + path, { headers });
  const read = async (path) => (await get(path)).json();
  const getMany = (count, path) => Promise.all(Array.from({ length: count }, () => get(path)));
  return { clock, get, read, getMany };
}

const wire = async (response) => `${response.status} ${await response.text()}`;
const serials = (devices) => devices.map(({ serial }) => serial);
const countServed = (responses) => responses.filter(({ ok }) => ok).length;

function linkOf(response, relation) {
  return new RegExp(`<${BASE}([^>]*)>; rel=${relation}`).exec(response.headers.get('link'))?.[1];
}

describe('errors', () => {
  test('a wrong key and a missing key are told apart', async () => {
    const { get } = meraki();
    expect(await wire(await get('/organizations', { authorization: 'Bearer wrong' }))).toBe(
      '401 {"errors":["Invalid API key"]}',
    );
    expect(await wire(await get('/organizations', {}))).toBe('401 {"errors":["Missing API key"]}');
  });

  test.each(Object.values(LISTS))('%s of an unknown organization is a 404', async (path) => {
    const response = await meraki().get(`/organizations/1${path}`);
    expect(await wire(response)).toBe('404 {"errors":["Not found"]}');
  });

  test('an injected error has the shape of the others', async () => {
    const { get } = meraki({ scenario: { steps: [{ errors: { status: 503 } }] } });
    expect(await wire(await get('/organizations'))).toBe('503 {"errors":["Service Unavailable"]}');
  });
});

describe('limits', () => {
  test('an organization takes 20 requests at once, and then 10 a second', async () => {
    const { clock, get } = meraki();
    async function requestsUntilRefused() {
      let served = 0;
      while ((await get(`${ORG}/networks`)).ok) served++;
      return served;
    }

    expect(await requestsUntilRefused()).toBe(20);
    const refusal = await get(`${ORG}/devices`);
    expect(await wire(refusal)).toBe('429 {"errors":["API rate limit exceeded for organization"]}');
    expect([...refusal.headers.keys()]).toEqual([
      'content-length',
      'content-type',
      'date',
      'retry-after',
    ]);
    expect(refusal.headers.get('retry-after')).toBe('1');
    expect((await get(`${OTHER_ORG}/networks`)).status).toBe(200);

    await clock.advance('1s');
    expect(await requestsUntilRefused()).toBe(10);
  });

  test('an address takes 100 requests a second', async () => {
    const { get } = meraki();
    for (let sent = 0; sent < 100; sent++) expect((await get('/organizations')).status).toBe(200);
    expect(await wire(await get('/organizations'))).toBe(
      '429 {"errors":["API rate limit exceeded for source IP"]}',
    );
  });

  test('ten requests may be in progress at once', async () => {
    const scenario = { steps: [{ latency: { p50: '1s', p99: '1s' } }] };
    const { clock, getMany } = meraki({ scenario });
    const responses = await clock.run(() => getMany(11, '/organizations'));
    expect(countServed(responses)).toBe(10);
    expect(await wire(responses[10])).toBe('429 {"errors":["Too many concurrent requests"]}');
  });
});

describe('pages', () => {
  test('the Link header has four relations without quotes', async () => {
    const path = `${ORG}/devices?perPage=3`;
    const response = await meraki().get(`${path}&startingAfter=Q2AO-FMVM-ZQZV`);
    const [first, , third] = serials(await response.json());
    expect(response.headers.get('link')).toBe(
      [
        `<${BASE}${path}>; rel=first`,
        `<${BASE}${path}&endingBefore=${first}>; rel=prev`,
        `<${BASE}${path}&startingAfter=${third}>; rel=next`,
        `<${BASE}${path}&startingAfter=Q2IP-JCEF-TSRM>; rel=last`,
      ].join(', '),
    );
  });

  test('a list of one page links to its first and last page alone', async () => {
    const response = await meraki().get('/organizations');
    expect(response.headers.get('link')).toBe(
      `<${BASE}/organizations>; rel=first, <${BASE}/organizations>; rel=last`,
    );
  });

  test('next and prev each walk the whole list', async () => {
    const { get, read } = meraki();
    const whole = serials(await read(`${ORG}/devices`));
    async function walk(start, relation) {
      const pages = [];
      for (let path = start; path;) {
        const response = await get(path);
        pages.push(serials(await response.json()));
        path = linkOf(response, relation);
      }
      return pages;
    }

    const start = `${ORG}/devices?perPage=30`;
    expect((await walk(start, 'next')).flat()).toEqual(whole);
    const backwards = await walk(linkOf(await get(start), 'last'), 'prev');
    expect(backwards.reverse().flat()).toEqual(whole);
  });

  test('a page holds 1,000 devices unless the client asks for another size', async () => {
    const { read } = meraki({ inventory: { devices: 201 } });
    expect(await read(ORG + LISTS.availabilities)).toHaveLength(1000);
  });

  test.each([
    ['/organizations', 9000],
    [ORG + LISTS.networks, 100000],
    [ORG + LISTS.devices, 5000],
    [ORG + LISTS.availabilities, 1000],
    [ORG + LISTS.uplinks, 1000],
    [ORG + LISTS.wireless, 1000],
  ])('%s takes a perPage from 3 to %i', async (path, most) => {
    const { get } = meraki();
    const refusal = `400 {"errors":["perPage must be a whole number between 3 and ${most}"]}`;
    expect(await wire(await get(`${path}?perPage=2`))).toBe(refusal);
    expect(await wire(await get(`${path}?perPage=${most + 1}`))).toBe(refusal);
    expect((await get(`${path}?perPage=${most}`)).status).toBe(200);
  });

  test('the wireless envelope counts the items on later pages', async () => {
    const { get } = meraki();
    const first = await get(`${ORG}${LISTS.wireless}?perPage=50`);
    const second = await get(linkOf(first, 'next'));
    expect(await first.text()).toMatch(
      /\],"meta":{"counts":{"items":{"total":65,"remaining":15}}}}$/,
    );
    expect((await second.json()).meta).toEqual({ counts: { items: { total: 65, remaining: 0 } } });
  });
});

describe('data', () => {
  async function snapshot(read, organization) {
    const lists = {};
    for (const [name, path] of Object.entries(LISTS)) lists[name] = await read(organization + path);
    return lists;
  }

  test('the default seed keeps its values', async () => {
    expect(await (await meraki().get(`${ORG}${LISTS.availabilities}?perPage=3`)).text()).toContain(
      '[{"mac":"02:13:f2:e1:a3:37","name":"appliance-1-1","network":{"id":"N_626976140476424923"},' +
        '"productType":"appliance","serial":"Q2AO-FMVM-ZQZV","status":"online","tags":["floor-3"]},',
    );
  });

  test('each organization has networks and devices of its own', async () => {
    const { read } = meraki({ seed: 7 });
    const everySerial = new Set();
    for (const { id } of await read('/organizations')) {
      const { networks, devices } = await snapshot(read, `/organizations/${id}`);
      expect(networks.map(({ organizationId }) => organizationId)).toEqual(Array(5).fill(id));
      expect(new Set(devices.map(({ networkId }) => networkId))).toEqual(
        new Set(networks.map((network) => network.id)),
      );
      for (const { serial } of devices) everySerial.add(serial);
    }
    expect(everySerial.size).toBe(200);
  });

  test('a device is the same on every endpoint', async () => {
    const { devices, availabilities, uplinks, wireless } = await snapshot(meraki().read, OTHER_ORG);
    const ofType = (type) => devices.filter(({ productType }) => productType === type);

    expect(availabilities).toMatchObject(
      devices.map(({ serial, name, mac, productType, tags, networkId }) => ({
        serial,
        name,
        mac,
        productType,
        tags,
        network: { id: networkId },
      })),
    );
    expect(uplinks).toHaveLength(5);
    expect(uplinks).toMatchObject(
      ofType('appliance').map(({ serial, model, networkId }) => ({ serial, model, networkId })),
    );
    expect(wireless.items).toMatchObject(
      ofType('wireless').map(({ serial, networkId }) => ({ serial, network: { id: networkId } })),
    );
  });

  test('uplinks and client counts follow the status of their device', async () => {
    const { read } = meraki({ inventory: { networks: 200, devices: 3 } });
    const statusOf = new Map(
      (await read(ORG + LISTS.availabilities)).map(({ serial, status }) => [serial, status]),
    );

    const uplinkStates = (await read(ORG + LISTS.uplinks)).map(
      ({ serial, uplinks }) => `${statusOf.get(serial)}: ${uplinks.map(({ status }) => status)}`,
    );
    expect(new Set(uplinkStates)).toEqual(
      new Set([
        'online: active,ready',
        'alerting: failed,active',
        'offline: not connected,not connected',
      ]),
    );

    const { items } = await read(ORG + LISTS.wireless);
    const offline = items.filter(({ serial }) => statusOf.get(serial) === 'offline');
    expect(new Set(offline.map(({ counts }) => counts.byStatus.online))).toEqual(new Set([0]));
  });

  test('networks without devices give empty lists', async () => {
    const lists = await snapshot(meraki({ inventory: { devices: 0 } }).read, ORG);
    expect(lists).toMatchObject({
      devices: [],
      availabilities: [],
      uplinks: [],
      wireless: { items: [] },
    });
  });
});
