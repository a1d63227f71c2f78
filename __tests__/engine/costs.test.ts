import { openShort } from '../support/short-form';

const LEFT = { 'x-left': 'limit:tokens.remaining' };

function llm(limit, answer = ({ request }) => ({ used: request.body.used })) {
  const api = openShort({
    limits: [{ name: 'tokens', headers: LEFT, ...limit }],
    routes: { 'POST /chat': answer },
  });
  async function chat(body, headers) {
    const response = await api.send('POST', '/chat', body, headers);
    await response.text();
    return `${response.status} ${response.headers.get('x-left')}`;
  }
  return { ...api, chat };
}

describe.each([
  ['a function', ({ request }) => request.body.max, ({ response }) => response.body.used],
  ['an expression', 'request.body.max', 'response.body.used'],
])('a cost that is %s', (_, cost, finalCost) => {
  test.each([{ rate: '100/m' }, { quota: '100/day' }])('is spent of %j', async (limit) => {
    const { chat } = llm({ ...limit, cost });
    expect([await chat({ max: 60 }), await chat({ max: 60 }), await chat({ max: 40 })]).toEqual([
      '200 40',
      '429 40',
      '200 0',
    ]);
  });

  test('is settled after the answer', async () => {
    const { chat } = llm({ rate: '100/m', cost, finalCost });
    expect([await chat({ max: 60, used: 10 }), await chat({ max: 60, used: 70 })]).toEqual([
      '200 90',
      '200 20',
    ]);
  });

  test('that cannot be worked out is 1, and the journal says why', async () => {
    const { sim, chat } = llm({ rate: '100/m', cost });
    expect([await chat({}), sim.journal()[0].cause]).toEqual([
      '200 99',
      expect.stringContaining('the cost of the limit "tokens" failed'),
    ]);
  });
});

test('the cost of a stream is settled when it ends', async () => {
  async function* answer() {
    yield* [{ text: 'a' }, { used: 5 }];
  }
  const { chat } = llm(
    { quota: '100/day', cost: '50', finalCost: 'response.body[1].used' },
    answer,
  );
  expect([await chat({}), await chat({})]).toEqual(['200 50', '200 45']);
});

test('a request that can never fit has its own refusal, and is a finding until a smaller one follows', async () => {
  const { send, chat, rules } = llm({ rate: '100/m', cost: 'request.body.max' });
  const response = await send('POST', '/chat', { max: 101 });
  expect([
    response.status,
    response.headers.get('retry-after'),
    (await response.json()).error,
  ]).toEqual([400, null, 'too_costly']);
  expect(rules()).toEqual(['oversized-request']);
  expect([await chat({ max: 100 }), rules()]).toEqual(['200 0', []]);
});

test('a limit is scoped by a header and a field of the body, and shows no secret', async () => {
  const { sim, chat } = llm({
    quota: '1/day',
    scope: { by: ['header:X-Api-Key', 'body:options.model'] },
  });
  const ask = (key, model) => chat({ options: { model } }, { 'x-api-key': key });
  expect([
    await ask('hunter2', 'a'),
    await ask('hunter2', 'b'),
    await ask('other', 'a'),
    await ask('hunter2', 'a'),
  ]).toEqual(['200 0', '200 0', '200 0', '429 0']);
  expect(JSON.stringify(sim.status())).not.toContain('hunter2');
});

test('a refusal may spend quota', async () => {
  const { sim, get } = openShort({
    limits: [{ rate: '1/m' }, { quota: '9/day', countsRefused: true }],
    routes: { '/x': 1 },
  });
  expect([(await get('/x')).status, (await get('/x')).status, sim.status().quotas[0].used]).toEqual(
    [200, 429, 2],
  );
});

test('a limit passes by the endpoints that it excepts', async () => {
  const limits = [{ quota: '0/day', appliesTo: { exceptEndpoints: ['/search/**'] } }];
  const { get } = openShort({ limits, routes: { '/search/code': 1, '/gists': 1 } });
  expect([(await get('/search/code')).status, (await get('/gists')).status]).toEqual([200, 429]);
});
