import { simulate } from '../support/simulate';

const wire = async (response) => [response.status, await response.text()];
const post = (body) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});

describe('pages', () => {
  const BY_PAGE = { type: 'page', page: { pageParam: 'page', pageSize: 2 } };
  const BY_OFFSET = {
    type: 'offset',
    offset: { offsetParam: 'skip', limitParam: 'top', pageSize: 2 },
  };
  const data = [{ id: 'a' }, { id: 'b' }, { id: 3 }];

  function listing(pagination, paging, { body = { data } as object, method = 'GET' } = {}) {
    const route = {
      method,
      path: '/list',
      pagination,
      paging,
      response: { body, itemsField: 'data' },
    };
    const api = simulate({ simulation: { routes: [route] }, baseUrl: 'https://api.test/v1' });
    return {
      ...api,
      text: async (query = '', init = {}) => (await api.get(`/list${query}`, init)).text(),
    };
  }

  test.each([
    ['@odata.count', '"@odata.count":3'],
    ['meta.@odata.count', '"meta":{"@odata.count":3}'],
    ['page\\.total', '"page.total":3'],
    ['meta.page\\.total', '"meta":{"page.total":3}'],
    ['page.total', '"page":{"total":3}'],
  ])('the envelope path %s gives %s', async (path, field) => {
    const { text } = listing(BY_PAGE, { envelope: { [path]: 'total' } });
    expect(await text('?page=2')).toBe(`{"data":[{"id":3}],${field}}`);
  });

  test('omitNull leaves out what would be null, even where the fixture has it', async () => {
    const envelope = { next: 'nextUrl', 'links.prev': 'previousPage', more: 'hasMore' };
    const body = { next: 'stale', data, links: { prev: 0, help: null } };
    const { text } = listing(BY_PAGE, { envelope, omitNull: true }, { body });
    expect(await text()).toBe(
      '{"next":"https://api.test/v1/list?page=2","data":[{"id":"a"},{"id":"b"}],"links":{"help":null},"more":true}',
    );
    expect(await text('?page=2')).toBe(
      '{"data":[{"id":3}],"links":{"prev":1,"help":null},"more":false}',
    );
  });

  test('omitNull leaves out the object that stands for a page that is not there', async () => {
    const envelope = { 'paging.next.page': 'nextPage', 'links.prev.page': 'previousPage' };
    const body = { data, links: { help: 1 } };
    const { text } = listing(BY_PAGE, { envelope, omitNull: true }, { body });
    expect(await text()).toBe(
      '{"data":[{"id":"a"},{"id":"b"}],"links":{"help":1},"paging":{"next":{"page":2}}}',
    );
    expect(await text('?page=2')).toBe('{"data":[{"id":3}],"links":{"help":1,"prev":{"page":1}}}');
  });

  test('firstId and lastId keep their types, and are null on an empty page', async () => {
    const { text } = listing(BY_OFFSET, { envelope: { first: 'firstId', last: 'lastId' } });
    expect(await text('?skip=1')).toBe('{"data":[{"id":"b"},{"id":3}],"first":"b","last":3}');
    expect(await text('?skip=3')).toBe('{"data":[],"first":null,"last":null}');
  });

  test('lastId is the cursor field, and leads to the next page', async () => {
    const { text } = listing(
      { type: 'cursor', cursor: { param: 'after', pageSize: 1 } },
      { cursorField: 'sku', envelope: { last: 'lastId' } },
      { body: { data: [{ sku: 'x' }, { sku: 'y' }] } },
    );
    expect(await text()).toBe('{"data":[{"sku":"x"}],"last":"x"}');
    expect(await text('?after=x')).toBe('{"data":[{"sku":"y"}],"last":"y"}');
  });

  test.each([
    [BY_PAGE, '', '"prev":null,"next":2,"offset":2'],
    [BY_PAGE, '?page=2', '"prev":1,"next":null,"offset":null'],
    [{ type: 'page', page: { ...BY_PAGE.page, start: 0 } }, '', '"prev":null,"next":1,"offset":2'],
    [
      { type: 'offset', offset: { ...BY_OFFSET.offset, start: 1 } },
      '',
      '"prev":null,"next":2,"offset":3',
    ],
  ])(
    'case %#: neighbours are counted from the start of the style',
    async (pagination, query, fields) => {
      const envelope = { prev: 'previousPage', next: 'nextPage', offset: 'nextOffset' };
      expect(await listing(pagination, { envelope }).text(query)).toContain(`],${fields}}`);
    },
  );

  test('paging headers are bare text, and empty in place of null', async () => {
    const headers = { 'X-Next': 'nextPage', 'X-More': 'hasMore', 'X-Last': 'lastId' };
    const { get } = listing(
      BY_PAGE,
      { headers },
      { body: { data: [data[0], { id: 'é\n' }, data[2]] } },
    );
    const valuesAt = async (path) => {
      const response = await get(path);
      return Object.keys(headers).map((name) => response.headers.get(name));
    };
    expect(await valuesAt('/list')).toEqual(['2', 'true', '%C3%A9%0A']);
    expect(await valuesAt('/list?page=2')).toEqual(['', 'false', '3']);
  });

  test('relative URLs keep the base path and the query, in the body and in Link', async () => {
    const paging = { relativeUrls: true, envelope: { next: 'nextUrl' }, link: { by: 'page' } };
    const response = await listing(BY_PAGE, paging).get('/list?q=a');
    expect(response.headers.get('link')).toBe('</v1/list?q=a&page=2>; rel="next"');
    expect(await response.text()).toBe(
      '{"data":[{"id":"a"},{"id":"b"}],"next":"/v1/list?q=a&page=2"}',
    );
  });

  describe('with parameters deep in a body', () => {
    const cursor = { param: 'variables.after', pageSizeParam: 'variables.page.first', pageSize: 2 };
    const deep = (more = {}) =>
      listing(
        { type: 'cursor', cursor },
        { in: 'body', cursorField: 'id', ...more },
        { method: 'POST' },
      );

    test.each([
      [{}, '{"id":"a"},{"id":"b"}'],
      [{ variables: null }, '{"id":"a"},{"id":"b"}'],
      [{ variables: { after: null, page: { first: 1 } } }, '{"id":"a"}'],
      [{ variables: { after: 'a', page: { first: 1 } } }, '{"id":"b"}'],
      [{ variables: { after: 'b' } }, '{"id":3}'],
      [{ variables: '{"after":"b"}' }, '{"id":3}'],
    ])('%j gets %s', async (body, entries) => {
      expect(await deep().text('', post(body))).toBe(`{"data":[${entries}]}`);
    });

    test('a bad cursor is named by its whole path', async () => {
      expect(await wire(await deep().get('/list', post({ variables: { after: 'z' } })))).toEqual([
        400,
        '{"error":"bad_request","message":"variables.after is not a cursor of this list"}',
      ]);
    });

    test('a walk is one list, though its first request names no variables', async () => {
      const { text, sim } = deep();
      await text('', post({ query: 'q' }));
      await text('', post({ query: 'q', variables: { after: 'b' } }));
      expect(sim.findings()).toEqual([]);
    });
  });
});
