import { sweep } from 'tapyr-sim';
import { DOORS } from '../support/doors';
import { openShort } from '../support/short-form';

const EVENTS = [{ text: 'Zażółć' }, { event: 'note', data: 'two\nlines' }, '[DONE]'];
const SSE = [
  'data: {"text":"Zażółć"}\n\n',
  'event: note\ndata: two\ndata: lines\n\n',
  'data: [DONE]\n\n',
];

const provider = {
  errors: { streamError: { event: 'error', body: { reason: '{message}' } } },
  routes: [
    { path: '/fixture', response: { body: EVENTS, stream: { every: '1s' } } },
    { path: '/lines', response: { body: [{ n: 1 }, { n: 2 }], stream: { format: 'ndjson' } } },
    { path: '/whole', response: { body: { n: 1 }, stream: {} } },
    {
      path: '/generator',
      async *response() {
        yield* EVENTS;
      },
    },
  ],
};

/** Its chunks do not end where its events do. */
const backend = () => {
  const bytes = Buffer.from(SSE.join(''));
  const body = ReadableStream.from([bytes.subarray(0, 7), bytes.subarray(7)]);
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
};

describe.each(Object.keys(DOORS))('through the %s door', (name) => {
  let door;
  afterEach(() => door.close());

  /** Each chunk with the seconds after which it came, and the error that ended the stream. */
  async function read(path, steps = []) {
    const { sim, clock } = openShort(provider, steps, { backend });
    door = await DOORS[name](sim);
    const start = clock.now();
    const chunks = [];
    const error = await clock.run(async () => {
      const response = await door.fetch(door.baseUrl + path, {
        signal: AbortSignal.timeout(60_000),
      });
      try {
        for await (const chunk of response.body)
          chunks.push([Buffer.from(chunk), (clock.now() - start) / 1000]);
      } catch (error) {
        return error.name;
      }
    });
    return { chunks, error, text: Buffer.concat(chunks.map(([bytes]) => bytes)).toString() };
  }

  test('events are paced on the fake clock', async () => {
    const { chunks } = await read('/fixture');
    expect(chunks.map(([bytes, seconds]) => [bytes.toString(), seconds])).toEqual(
      SSE.map((event, index) => [event, index]),
    );
  });

  test.each([
    ['/lines', [], '{"n":1}\n{"n":2}\n'],
    [
      '/lines',
      [{ breakStream: { kind: 'errorEvent' } }],
      '{"n":1}\n{"reason":"The server is overloaded."}\n',
    ],
    ['/whole', [{ breakStream: { kind: 'earlyEnd' } }], '{"n":1}'],
  ])('%s under %j is its own text', async (path, steps, text) => {
    expect((await read(path, steps)).text).toBe(text);
  });

  describe.each(['/generator', '/from-the-backend'])('%s', (path) => {
    test.each([
      [{ kind: 'earlyEnd', afterEvents: 2 }, SSE[0] + SSE[1], undefined],
      [
        { kind: 'errorEvent' },
        `${SSE[0]}event: error\ndata: {"reason":"The server is overloaded."}\n\n`,
        undefined,
      ],
      [{ kind: 'stall' }, SSE[0], 'TimeoutError'],
      [{ kind: 'stall', duration: '30s' }, SSE.join(''), undefined],
    ])('is broken by %j', async (breakStream, text, error) => {
      expect(await read(path, [{ breakStream }])).toMatchObject({ text, error });
    });

    test('is split inside an event and inside a character', async () => {
      const { chunks, text } = await read(path, [{ breakStream: { kind: 'split' } }]);
      expect(text).toBe(SSE.join(''));
      expect(chunks.map(([bytes]) => bytes.toString()).join('')).toContain('\ufffd');
    });
  });
});

test('a generator that is not async sends events too', async () => {
  function* ticks() {
    yield 1;
    yield 2;
  }
  const response = await openShort({ routes: { '/ticks': ticks } }).get('/ticks');
  expect(await response.text()).toBe('data: 1\n\ndata: 2\n\n');
});

test('a generator is stopped when its reader leaves', async () => {
  let stopped;
  const ended = new Promise((resolve) => (stopped = resolve));
  async function* ticks() {
    try {
      for (;;) yield 'tick';
    } finally {
      stopped('stopped');
    }
  }
  const reader = (await openShort({ routes: { '/ticks': ticks } }).get('/ticks')).body.getReader();
  await reader.read();
  await reader.cancel();
  expect(await ended).toBe('stopped');
});

test('a sweep ends a stream early only where its last event would tell a client so', async () => {
  const run = async (sim) =>
    Promise.all(
      ['/lines', '/generator'].map(async (path) => (await sim.fetch(sim.baseUrl + path)).text()),
    );
  const results = await sweep({ provider, run, level: 'thorough', only: ['stream-early-end'] });
  expect(results).toMatchObject([{ request: 'GET /generator #1', outcome: 'different' }]);
});

test.each([
  ['status', 'completed', 1],
  ['state', 'succeeded', 1],
  ['phase', 'done', 1],
  ['state', 'Ohio', 0],
])('a last event with the %s "%s" gets %i early end', async (field, last, count) => {
  const routes = {
    *'GET /job'() {
      yield* ['running', 'running', last].map((value) => ({ [field]: value }));
    },
  };
  const run = async (sim) => (await sim.fetch(`${sim.baseUrl}/job`)).text();
  const only = ['stream-early-end', 'stream-split'];
  const results = await sweep({ provider: { routes }, run, level: 'thorough', only });
  expect(results.filter(({ fault }) => fault === 'stream-early-end')).toHaveLength(count);
});
