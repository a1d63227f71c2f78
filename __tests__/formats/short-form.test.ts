import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { createSimulator } from 'tapyr-sim';
import { itemsUpTo, openShort } from '../support/short-form';
import { bearer } from '../support/simulate';

test('every field is optional', async () => {
  const { sim, get } = openShort({});
  expect([sim.baseUrl, (await get('/x')).status]).toEqual(['http://api.test', 404]);
});

test.each([
  ['a value', { id: 7 }, '{"id":7}', 'application/json'],
  ['null', null, 'null', 'application/json'],
  ['a promise', async ({ vars }) => vars, '{"id":"1"}', 'application/json'],
  ['bytes', Buffer.from('abc'), 'abc', 'application/octet-stream'],
  ['a Blob', () => new Blob(['abc'], { type: 'text/csv' }), 'abc', 'text/csv'],
  ['a web stream', () => new Blob(['abc']).stream(), 'abc', 'application/octet-stream'],
  ["one of Node's streams", () => Readable.from(['a', 'bc']), 'abc', 'application/octet-stream'],
  [
    'a Response',
    new Response('abc', { headers: { 'content-type': 'text/csv' } }),
    'abc',
    'text/csv',
  ],
])('a route may give %s, again and again', async (_, answer, text, type) => {
  const { get } = openShort({ pagination: 'offset', routes: { 'GET /x/{id}': answer } });
  for (const response of [await get('/x/1'), await get('/x/1')]) {
    expect([await response.text(), response.headers.get('content-type').split(';')[0]]).toEqual([
      text,
      type,
    ]);
  }
});

test('an async function that rejects is a 500, and one that gives nothing a 404', async () => {
  const { sim, get } = openShort({
    routes: { '/a': () => Promise.reject(new Error('oops')), '/b': async () => undefined },
  });
  expect([(await get('/a')).status, (await get('/b')).status]).toEqual([500, 404]);
  expect(sim.journal()[0].cause).toBe('GET /a: oops');
});

test.each([
  ['offset', '?offset=2&limit=2'],
  ['page', '?page=2&limit=2'],
])('pagination: %s pages the lists of GET routes', async (pagination, query) => {
  const routes = {
    'GET /a': itemsUpTo(5),
    'GET /b': async () => itemsUpTo(5),
    'POST /c': itemsUpTo(5),
  };
  const { json } = openShort({ pagination, routes });
  expect([await json(`/a${query}`), await json(`/b${query}`)]).toEqual(
    Array(2).fill([{ id: 3 }, { id: 4 }]),
  );
  expect(await json(`/c${query}`, { method: 'POST' })).toHaveLength(5);
});

test.each([
  [{ bearer: ['one', 'two'] }, bearer('two').headers],
  [{ header: { name: 'X-Key', value: 'one' } }, { 'x-key': 'one' }],
  [{ basic: { username: 'a', password: 'b' } }, { authorization: 'Basic YTpi' }],
  [
    { type: 'bearer', bearer: { token: { secret: 'key' } }, accept: { bearer: ['one'] } },
    bearer('one').headers,
  ],
])('auth %j lets its credential in, and nobody else', async (auth, headers) => {
  const { get } = openShort({ auth, routes: { '/x': 1 } });
  expect([(await get('/x', { headers })).status, (await get('/x')).status]).toEqual([200, 401]);
});

test('oauth2 issues tokens', async () => {
  const { sim, get } = openShort({
    auth: { oauth2: { clientId: 'id', clientSecret: 'secret' } },
    routes: { '/x': 1 },
  });
  const body = new URLSearchParams({
    grant_type: 'client_credentials',
    client_id: 'id',
    client_secret: 'secret',
  });
  const { access_token: token } = await (
    await sim.fetch(sim.tokenUrl, { method: 'POST', body })
  ).json();
  expect((await get('/x', bearer(token))).status).toBe(200);
});

test.each([
  [{ rate: '1/m' }, 'rate', '60'],
  [{ quota: '1/day' }, 'quota', '86400'],
  [{ quota: '1/15m', name: 'window' }, 'window', '900'],
  [{ name: 'long', kind: 'quota', max: 1, window: { rolling: '1h' } }, 'long', '3600'],
])('the limit %j refuses the second request', async (limit, name, wait) => {
  const { sim, get } = openShort({ limits: [limit], routes: { '/x': 1 } });
  await get('/x');
  expect([(await get('/x')).headers.get('retry-after'), sim.journal()[1].limit]).toEqual([
    wait,
    name,
  ]);
});

test.each([
  [{ route: {} }, 'provider: route: unknown field (did you mean "routes"?)'],
  [
    { limits: [{ rate: '10/s' }, { quota: '5000/year' }] },
    'limits[1].quota: must be a count and a window',
  ],
  [{ limits: [{ rate: '1/s', concurrency: 2 }] }, 'limits[0]: has rate and concurrency'],
  [{ limits: [{ quota: '1/day', burst: 2 }] }, 'limits[0].burst: has no meaning for a quota limit'],
  [{ limits: [{ rate: '1/s', cost: 'size(' }] }, 'limits[0].cost: invalid CEL'],
  [
    { limits: [{ rate: '1/s', headers: { a: 'limit:rate.left' } }] },
    'limits[0].headers.a: there is no reading',
  ],
  [{ routes: { me: 1 } }, 'routes.me: a route is named by its method and path'],
  [{ routes: { 'FETCH /me': 1 } }, 'routes.FETCH /me: "FETCH" is not allowed'],
  [{ routes: { 'GET /users/:id': 1 } }, 'routes.GET /users/:id: a variable is written {name}'],
  [
    { resources: { '/orders': { items: [{ sku: 'a' }] } } },
    'resources./orders.items[0]: has no "id"',
  ],
  [
    { resources: { '/orders': { items: [{ id: 1 }, { id: 1 }] } } },
    'items[1]: "1" is declared twice',
  ],
  [{ auth: {} }, 'auth: needs one of bearer'],
  [{ pagination: 'ofset' }, 'did you mean "offset"'],
])('%j is refused by the field as it was written', (provider, message) => {
  expect(() => createSimulator({ provider })).toThrow(message);
});

describe('as a YAML file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'short-form-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  function saved(text) {
    writeFileSync(join(folder, 'api.yaml'), text);
    return join(folder, 'api.yaml');
  }

  test('it is read with a BOM and CRLF', async () => {
    const { json } = openShort(saved('\ufeffroutes:\r\n\r\n  GET /me: { name: Łucja }\r\n'));
    expect(await json('/me')).toEqual({ name: 'Łucja' });
  });

  test.each([
    [
      'routes:\n  GET /me: 1\n  GET /a/:id: 2\n',
      /api\.yaml:3:\d+: routes\.GET \/a\/:id: a variable/,
    ],
    ['', /api\.yaml: the file is empty/],
    ['apiVersion: tapyr/v1alpha1\nkind: Provider\n', /give the folder/],
  ])('a mistake has its place: case %#', (text, message) => {
    expect(() => createSimulator({ provider: saved(text) })).toThrow(message);
  });
});

test('pagination that has only a list inside an object asks for its field', () => {
  const routes = { 'GET /me': { id: 7 }, 'GET /orders': { total: 2, data: itemsUpTo(2) } };
  expect(() => openShort({ pagination: 'offset', routes })).toThrow(
    "pagination: has no list to cut into pages. For the one inside GET /orders, add itemsField: 'data'",
  );
});

test('itemsField puts the lists of routes and resources in an envelope', async () => {
  const items = [{ id: 1 }, { id: 2 }];
  const { json } = openShort({
    pagination: 'offset',
    itemsField: 'data',
    paging: { envelope: { total: 'total' } },
    routes: {
      '/plain': items,
      '/made': async () => items,
      '/own': { data: items },
      '/me': () => ({ id: 7 }),
    },
    resources: { '/kept': { items } },
  });
  for (const path of ['/plain', '/made', '/own', '/kept'])
    expect(await json(`${path}?limit=1`)).toEqual({ data: [{ id: 1 }], total: 2 });
  expect(await json('/me')).toEqual({ id: 7 });
});

test.each([
  ['a Blob', new Blob(['7']), '7'],
  ['an ArrayBuffer', new Uint8Array([55]).buffer, '7'],
  ['a promise', Promise.resolve(7), '7'],
  ['a stream', new ReadableStream(), 'give a function that makes one'],
])('%s as the value of a route is not sent as {}', async (_, value, text) => {
  const { get } = openShort({ routes: { '/a': value } });
  expect(await (await get('/a')).text()).toContain(text);
});

test('a field of the provider among the options is sent to its place', () => {
  expect(() => createSimulator({ provider: {}, limits: [] })).toThrow(
    'limits: belongs in the provider',
  );
});
