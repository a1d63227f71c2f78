import { DOORS } from '../support/doors';
import { openShort } from '../support/short-form';

const turn = () => new Promise((resolve) => setTimeout(resolve, 10));
const EVENTS = { 'content-type': 'text/event-stream' };

/** A backend whose stream sends one event and stays open. */
function endless() {
  const seen = { cancels: 0 };
  const backend = () =>
    new Response(
      new ReadableStream({
        start: (stream) => stream.enqueue(new TextEncoder().encode('data: 1\n\n')),
        cancel: () => void seen.cancels++,
      }),
      { headers: EVENTS },
    );
  return { seen, backend };
}

describe.each(Object.keys(DOORS))('through %s', (name) => {
  test.each([[[]], [[{ concurrency: 1 }]]])(
    'a stream that throws is cut, with its cause in the journal: limits %j',
    async (limits) => {
      async function* failing() {
        yield 1;
        throw new Error('no model for secret-key');
      }
      const provider = { auth: { bearer: 'secret-key' }, limits, routes: { '/chat': failing } };
      const { sim } = openShort(provider);
      const door = await DOORS[name](sim);
      try {
        const headers = { authorization: 'Bearer secret-key' };
        const reader = (await door.fetch(`${door.baseUrl}/chat`, { headers })).body.getReader();
        expect(new TextDecoder().decode((await reader.read()).value)).toBe('data: 1\n\n');
        await expect(reader.read()).rejects.toMatchObject({ message: 'terminated' });
        expect(sim.journal()).toMatchObject([{ cause: 'no model for [redacted]' }]);
      } finally {
        await door.close();
      }
    },
  );

  test('a stream holds its slot until the client aborts', async () => {
    const { seen, backend } = endless();
    const { sim } = openShort({ limits: [{ concurrency: 1 }], routes: { '/a': 1 } }, [], {
      backend,
    });
    const door = await DOORS[name](sim);
    const status = async () => (await door.fetch(`${door.baseUrl}/a`)).status;
    try {
      const leaving = new AbortController();
      await door.fetch(`${door.baseUrl}/chat`, { signal: leaving.signal });
      expect(await status()).toBe(429);
      leaving.abort();
      while (seen.cancels === 0) await turn();
      expect(await status()).toBe(200);
    } finally {
      await door.close();
    }
  });
});

test('a stream frees its slot with its last event, even if nobody reads it', async () => {
  const response = { body: [1, 2, 3], stream: { every: '1s' } };
  const { clock, get } = openShort({
    limits: [{ concurrency: 1 }],
    routes: [{ path: '/a', response }],
  });
  const unread = await get('/a');
  await clock.advance('1s');
  expect((await get('/a')).status).toBe(429);
  await clock.advance('1s');
  expect((await get('/a')).status).toBe(200);
  expect(await unread.text()).toBe('data: 1\n\ndata: 2\n\ndata: 3\n\n');
});

test.each([
  [{}, []],
  [{ limits: [{ concurrency: 1 }] }, []],
  [{}, [{ cutBody: {} }]],
  [{}, [{ breakStream: { kind: 'split' } }]],
])("a body cancelled unread cancels the backend's: %j %j", async (provider, steps) => {
  const { seen, backend } = endless();
  const { get } = openShort(provider, steps, { backend });
  await (await get('/a', { signal: new AbortController().signal })).body.cancel();
  await turn();
  expect(seen.cancels).toBe(1);
});

test("a late answer that is given up cancels the backend's stream", async () => {
  const { seen, backend } = endless();
  const { clock, get } = openShort({}, [{ loseAnswer: { kind: 'late' } }], { backend });
  await clock.run(() => get('/a', { signal: AbortSignal.timeout(100) }).catch(() => undefined));
  await turn();
  expect(seen.cancels).toBe(1);
});

test('a stream that is kept for its idempotency key can be cancelled', async () => {
  const { send } = openShort({ idempotency: true }, [], { backend: endless().backend });
  const response = await send('POST', '/chat', {}, { 'idempotency-key': 'k' });
  await expect(response.body.cancel()).resolves.toBeUndefined();
});
