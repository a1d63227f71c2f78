import fc from 'fast-check';
import { createSimulator } from 'tapyr-sim';
import { apiVersion, documents } from '../support/documents';
import { numbers, simulate } from '../support/simulate';

const OFFSET = { type: 'offset', offset: { offsetParam: 'at', limitParam: 'size', pageSize: 3 } };
const PAGE = { type: 'page', page: { pageParam: 'page', sizeParam: 'size' } };
const CURSOR = { type: 'cursor', cursor: { param: 'after', pageSizeParam: 'size' } };
const LINK = { type: 'link_header', linkHeader: { pageSizeParam: 'size' } };

const withIds = (length) => numbers(length).map((id) => ({ id: `n${id}` }));
const nextLink = ({ headers }) =>
  /<http:\/\/shop.test([^>]+)>; rel="next"/.exec(headers.get('link'))?.[1];

function paged(pagination, paging, response = { body: numbers(10) }, more = {}) {
  const routes = [{ path: '/list', pagination, paging, response }];
  return simulate({ ...more, simulation: { routes, ...more.simulation } });
}

describe('pages join back into the list', () => {
  const byCursor = ({ response: { headers }, size }) =>
    headers.has('x-next-cursor') && `/list?size=${size}&after=${headers.get('x-next-cursor')}`;
  const byLink = ({ response }) => nextLink(response);

  test.each([
    [
      'offset',
      OFFSET,
      {},
      ({ items, size, all }) => items.length === size && `/list?size=${size}&at=${all.length}`,
    ],
    [
      'page',
      PAGE,
      {},
      ({ items, size, all }) =>
        items.length === size && `/list?size=${size}&page=${all.length / size + 1}`,
    ],
    ['cursor', CURSOR, {}, byCursor],
    ['cursor of item ids', CURSOR, { cursorField: 'id' }, byCursor],
    ['link by cursor', LINK, {}, byLink],
    ['link by page', LINK, { link: { by: 'page' } }, byLink],
    ['link by offset', LINK, { link: { by: 'offset' } }, byLink],
  ])('by %s', (_, pagination, paging, nextPath) =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(40),
        fc.integer({ min: 1, max: 45 }),
        fc.boolean(),
        async (count, size, isPerItem) => {
          const source = isPerItem
            ? { items: { set: 'things', template: 'thing.tmpl' } }
            : { body: { data: withIds(count) } };
          const { get } = paged(
            pagination,
            paging,
            { ...source, itemsField: 'data' },
            {
              simulation: { inventory: { sets: [{ name: 'things', count }] } },
              fixtures: { 'thing.tmpl': '{"id": "n{{ .item.index }}"}' },
            },
          );
          const all = [];
          for (let path = `/list?size=${size}`; path;) {
            const response = await get(path);
            const items = (await response.json()).data;
            expect(items).toHaveLength(Math.min(size, count - all.length));
            all.push(...items);
            path = nextPath({ response, items, size, all });
          }
          expect(all).toEqual(withIds(count));
        },
      ),
      { seed: 7, numRuns: 40 },
    ),
  );
});

test('ids beyond 2^53, key order and the rest of the envelope survive paging', async () => {
  const file =
    '{"z": 1.50, "a": {"list": [{"2": 1, "1": 9007199254740993}, {"s": "], \\"x"}]}, "0": 1e400}';
  const { get } = paged(
    OFFSET,
    undefined,
    { file: 'f.json', itemsField: 'a.list' },
    { fixtures: { 'f.json': file } },
  );
  expect(await (await get('/list?size=1')).text()).toBe(
    '{"z":1.50,"a":{"list":[{"2":1,"1":9007199254740993}]},"0":1e400}',
  );
});

test.each([
  [OFFSET, 'at=-1'],
  [OFFSET, 'at=1.5'],
  [OFFSET, 'size=0'],
  [PAGE, 'page=0'],
  [PAGE, 'size=ten'],
  [CURSOR, 'after=3'],
  [LINK, 'cursor=__proto__'],
])('case %#: a malformed parameter is a 400 that names it', async (pagination, query) => {
  const response = await paged(pagination).get(`/list?${query}`);
  expect(response.status).toBe(400);
  expect((await response.json()).message).toMatch(new RegExp(`^${query.split('=')[0]} `));
});

test('a page past the end is empty', async () => {
  expect(await paged(PAGE).json('/list?page=999999999999')).toEqual([]);
});

test('the default size is the declared one, else 100', async () => {
  const long = { body: numbers(150) };
  expect(await paged(OFFSET, undefined, long).json('/list')).toHaveLength(3);
  expect(await paged(PAGE, undefined, long).json('/list')).toHaveLength(100);
  expect(await paged(OFFSET, { defaultSize: 7 }, long).json('/list')).toHaveLength(7);
});

test('a size past the maximum is clamped, or refused', async () => {
  expect(await paged(PAGE, { maxSize: 4 }).json('/list?size=9')).toHaveLength(4);
  expect(await paged(PAGE, { maxSize: 4, outOfRange: 'reject' }).status('/list?size=9')).toBe(400);
});

test("a job template's parameters come before the provider's", async () => {
  const route = (path) => ({ path, pagination: 'offset', response: { body: numbers(10) } });
  const spec = {
    provider: 'shop',
    request: { path: '/own/{other}' },
    pagination: {
      type: 'offset',
      offset: { offsetParam: 'from', limitParam: 'n', pageSize: 2, start: 1 },
    },
    extract: {},
  };
  const sim = createSimulator({
    provider: {
      ...documents({ pagination: OFFSET }, { routes: [route('/own/{id}'), route('/shared')] }),
      templates: [{ apiVersion, kind: 'JobTemplate', metadata: { name: 'own' }, spec }],
    },
  });
  const json = async (path) => (await sim.fetch(sim.baseUrl + path)).json();
  expect([await json('/own/1?from=3'), await json('/shared?at=3')]).toEqual([
    [2, 3],
    [3, 4, 5],
  ]);
});

describe('the Link header', () => {
  const link = { by: 'page', param: 'p', relations: ['prev', 'next', 'last', 'first'] };
  const linkOf = async (paging, query) =>
    (await paged(LINK, paging).get(`/list?${query}`)).headers.get('link');

  test("has its relations in order, and keeps the caller's parameters", async () => {
    const entry = (page, rel) => `<http://shop.test/list?q=a+b&size=3&p=${page}>; rel="${rel}"`;
    expect(await linkOf({ link }, 'q=a%20b&size=3&p=2')).toBe(
      [entry(1, 'prev'), entry(3, 'next'), entry(4, 'last'), entry(1, 'first')].join(', '),
    );
  });

  test('is absent when one page is enough, unless the ends always stand', async () => {
    expect(await linkOf({ link }, '')).toBeNull();
    expect(await linkOf({ link: { ...link, alwaysEnds: true, quoted: false } }, '')).toBe(
      '<http://shop.test/list?p=1>; rel=last, <http://shop.test/list?p=1>; rel=first',
    );
  });
});

test('an envelope is computed for each page', async () => {
  const envelope = {
    more: 'hasMore',
    'meta.count': 'count',
    'meta.total': 'total',
    next: 'nextUrl',
  };
  const { json } = paged(OFFSET, { envelope }, { body: { data: numbers(4) }, itemsField: 'data' });
  expect([await json('/list'), await json('/list?at=3')]).toEqual([
    {
      data: [0, 1, 2],
      more: true,
      meta: { count: 3, total: 4 },
      next: 'http://shop.test/list?at=3',
    },
    { data: [3], more: false, meta: { count: 1, total: 4 }, next: null },
  ]);
});

test('item ids are cursors in both directions', async () => {
  const paging = { cursorField: 'id', beforeParam: 'before', envelope: { more: 'hasMore' } };
  const { json, status } = paged(CURSOR, paging, {
    body: { data: withIds(6) },
    itemsField: 'data',
  });
  const page = (from, to, more) => ({ data: withIds(6).slice(from, to), more });
  expect(await json('/list?size=2&after=n1')).toEqual(page(2, 4, true));
  expect(await json('/list?size=2&before=n5')).toEqual(page(3, 5, true));
  expect(await json('/list?size=2&before=n1')).toEqual(page(0, 1, false));
  expect([await status('/list?after=n9'), await status('/list?after=n1&before=n4')]).toEqual([
    400, 400,
  ]);
});

test('a cursor can travel in a header, and parameters in a form or JSON body', async () => {
  const inHeader = paged({ type: 'cursor', cursor: { header: 'X-At', pageSize: 6 } });
  const cursor = (await inHeader.get('/list')).headers.get('x-next-cursor');
  expect(await inHeader.json('/list', { headers: { 'x-at': cursor } })).toEqual([6, 7, 8, 9]);

  const route = { method: 'POST', path: '/list', pagination: OFFSET, paging: { in: 'body' } };
  const { json } = simulate({
    simulation: { routes: [{ ...route, response: { body: numbers(10) } }] },
  });
  for (const body of ['{"at": 8}', new URLSearchParams({ at: '8' })]) {
    expect(await json('/list', { method: 'POST', body })).toEqual([8, 9]);
  }
});

test("a page of a million items renders only its own, under a parent's id", async () => {
  const sets = [
    { name: 'shops', count: 100 },
    { name: 'orders', parent: 'shops', count: 10_000 },
  ];
  const under = { set: 'shops', var: 'shop', id: 's{{ .item.index }}' };
  const items = { set: 'orders', template: 'order.tmpl', under, reverse: true };
  const { json, status } = simulate({
    simulation: {
      inventory: { sets },
      routes: [{ path: '/{shop}', pagination: OFFSET, response: { items } }],
    },
    // Any item off the page asked for fails the render.
    fixtures: {
      'order.tmpl': '{{ if lt .item.index 999994 }}{{ div 1 0 }}{{ end }}{{ .item.index }}',
    },
  });
  expect(await json('/s99?at=3')).toEqual([999_996, 999_995, 999_994]);
  expect([await status('/s98'), await status('/s100')]).toEqual([500, 404]);
});

test.each([
  [
    'tmpl',
    '{{ or (not .query.rest) (eq (print (mod .item.index 3)) .query.rest) }}',
    '{{ .item.index }}',
  ],
  ['njk', '{{ not query.rest or item.index % 3 == query.rest }}', '{{ item.index }}'],
])('a .%s filter chooses the items before they are paged', async (extension, filter, entry) => {
  const template = `thing.${extension}`;
  const { json } = paged(
    OFFSET,
    undefined,
    { items: { set: 'things', template, filter } },
    {
      simulation: { inventory: { sets: [{ name: 'things', count: 12 }] } },
      fixtures: { [template]: entry },
    },
  );
  expect(await json('/list')).toEqual([0, 1, 2]);
  expect(await json('/list?rest=0')).toEqual([0, 3, 6]);
  expect(await json('/list?rest=1')).toEqual([1, 4, 7]);
  expect(await json('/list?rest=2')).toEqual([2, 5, 8]);
  expect(await json('/list?rest=1&at=3')).toEqual([10]);
});

test('a page that is asked for again follows all that its filter and its items read', () => {
  const filter = '{{ lt .item.index (len .request.headers.below) }}';
  const fixtures = { 'thing.tmpl': '[{{ .item.index }}, {{ unix .now }}]' };
  const simulation = { inventory: { sets: [{ name: 'things', count: 6 }] } };
  const response = { items: { set: 'things', template: 'thing.tmpl', filter } };
  const request = fc.record({
    at: fc.constantFrom(0, 3),
    unread: fc.nat(1),
    below: fc.constantFrom(2, 5),
    seconds: fc.constantFrom(0, 0, 0, 1),
  });

  return fc.assert(
    fc.asyncProperty(fc.array(request, { minLength: 20 }), async (requests) => {
      const { json, clock } = paged(OFFSET, undefined, response, { simulation, fixtures });
      for (const { at, unread, below, seconds } of requests) {
        await clock.advance(seconds * 1000);
        const headers = { below: 'x'.repeat(below) };
        const list = numbers(below).map((index) => [index, clock.now() / 1000]);
        expect(await json(`/list?at=${at}&unread=${unread}`, { headers })).toEqual(
          list.slice(at, at + 3),
        );
      }
    }),
    { seed: 12, numRuns: 20 },
  );
});
