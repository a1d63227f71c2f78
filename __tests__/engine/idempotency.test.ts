import { openShort } from '../support/short-form';

function shop(steps = [], provider = {}) {
  const api = openShort({ idempotency: true, resources: { '/orders': {} }, ...provider }, steps);
  const post = (key, body = { sku: 'a' }, headers = {}) =>
    api.send('POST', '/orders', body, { 'idempotency-key': key, ...headers });
  return { ...api, post, count: () => api.sim.resource('/orders').items().length };
}

test('a key gives its first answer again, until it expires', async () => {
  const { clock, post, count } = shop();
  const answerOf = async (response) => [
    response.status,
    response.headers.get('idempotent-replayed'),
    (await response.json()).id,
  ];
  expect(await answerOf(await post('k'))).toEqual([201, null, 1]);
  await clock.advance('23h59m');
  expect(await answerOf(await post('k'))).toEqual([201, 'true', 1]);
  await clock.advance('1m');
  expect([await answerOf(await post('k')), count()]).toEqual([[201, null, 2], 2]);
});

test('the same key with other parameters is refused', async () => {
  const { post, count } = shop();
  await post('k');
  expect([(await post('k', { sku: 'b' })).status, count()]).toEqual([400, 1]);
});

test('a key whose request is in flight is refused, and works afterwards', async () => {
  const { clock, post, count } = shop([{ latency: { p50: '1s', p99: '1s' } }]);
  const responses = await clock.run(async () => [
    ...(await Promise.all([post('k'), post('k')])),
    await post('k'),
  ]);
  expect([responses.map(({ status }) => status), count()]).toEqual([[201, 409, 201], 1]);
});

test('a request that never reached the backend leaves its key free', async () => {
  const { post, count } = shop([{ errors: { nth: 1, status: 500 } }]);
  expect([(await post('k')).status, (await post('k')).status, count()]).toEqual([500, 201, 1]);
});

test('each caller has keys of its own', async () => {
  const { post, count } = shop([], { auth: { bearer: ['one', 'two'] } });
  for (const key of ['one', 'two']) await post('k', {}, { authorization: `Bearer ${key}` });
  expect(count()).toBe(2);
});

test('an upload is the same whatever its boundary, and another if one byte differs', async () => {
  const { get } = openShort({ idempotency: true, routes: { 'POST /files': { id: 1 } } });
  async function upload(byte) {
    const body = new FormData();
    body.set('file', new Blob([new Uint8Array([byte])]));
    return (await get('/files', { method: 'POST', body, headers: { 'idempotency-key': 'k' } }))
      .status;
  }
  expect([await upload(200), await upload(200), await upload(201)]).toEqual([200, 200, 400]);
});
