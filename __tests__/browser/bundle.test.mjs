/* global tapyr, msw, location, caches */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { build } from 'esbuild';
import * as inNode from '../../dist/index.mjs';
import { useChromium } from './chromium.mjs';
import { installExample, serve } from './installed.mjs';

const example = installExample();
const open = useChromium();
let site;

before(async () => {
  await build({
    stdin: {
      contents: `import * as tapyr from 'tapyr-sim'; import * as msw from 'msw';
        Object.assign(globalThis, { tapyr, msw });`,
      resolveDir: example.folder,
    },
    bundle: true,
    minify: true,
    platform: 'browser',
    outfile: join(example.folder, 'dist/library.js'),
  });
  site = await serve(example.folder);
});
after(() => {
  site?.close();
  example.remove();
});

async function loadOrders(door, ...boxes) {
  const page = await open(site.url);
  await page.getByLabel('Through').selectOption(door);
  for (const box of boxes) await page.getByLabel(box).check();
  await page.getByRole('button').click();
  await page.getByText(/^Finished/).waitFor();
  const textsOf = (id) => page.locator(`#${id} li`).allTextContents();
  const shown = {
    status: await page.getByRole('status').textContent(),
    orders: await textsOf('orders'),
    requests: await textsOf('requests'),
    findings: await textsOf('findings'),
  };
  await page.close();
  return shown;
}

for (const door of ['fetch', 'worker']) {
  test(`the example's list outlasts a 429 and an outage, through ${door}`, async () => {
    const { status, orders, requests, findings } = await loadOrders(door);

    assert.equal(status, 'Finished: all orders are here.');
    assert.equal(orders.length, 9);
    assert.match(requests.map((line) => line.slice(-3)).join(), /^200,429,(503,)+200,200$/);
    assert.deepEqual(findings, ['None']);
  });

  test(`on the fake clock only the client's waits take time, through ${door}`, async () => {
    const { requests } = await loadOrders(door, 'Fake clock');

    assert.deepEqual(requests.map(parseFloat), [0, 0, 5, 6, 8, 8]);
  });

  test(`a client that ignores Retry-After is told so, through ${door}`, async () => {
    const { findings } = await loadOrders(door, 'Fake clock', 'Ignore Retry-After');

    assert.match(findings.join(), /^early-retry: /);
  });
}

async function inPage(job, argument) {
  const page = await open(site.url);
  await page.addScriptTag({ url: '/library.js' });
  return page.evaluate(job, argument).finally(() => page.close());
}

test('the browser build has the exports of the Node build', async () => {
  assert.deepEqual(await inPage(() => Object.keys(tapyr).sort()), Object.keys(inNode).sort());
});

const documentOf = (kind, spec, more) => ({
  apiVersion: 'tapyr/v1alpha1',
  kind,
  metadata: { name: 'shop', ...more },
  spec,
});
const templated = (template, text) => ({
  provider: documentOf('Provider', {}, { version: '1.0.0' }),
  simulation: documentOf('Simulation', {
    inventory: { sets: [{ name: 'things', count: 3 }] },
    routes: [{ path: '/things', response: { template } }],
  }),
  fixtures: { [template]: text },
});
const thing = {
  type: 'object',
  required: ['code'],
  properties: { id: { type: 'integer' }, code: { type: 'string', pattern: '^[A-Z]{3}-\\d{4}$' } },
};
const json = (schema) => ({ description: '', content: { 'application/json': { schema } } });
const openapi = {
  openapi: '3.0.3',
  info: { title: 'Shop', version: '1' },
  paths: {
    '/things': {
      get: { responses: { 200: json({ type: 'array', items: thing }) } },
      post: { requestBody: json(thing), responses: { 201: json(thing) } },
    },
  },
};
const post = (type, body) => ({ method: 'POST', headers: { 'content-type': type }, body });

const CASES = {
  'a Go template': [templated('fixtures/a.json.tmpl', '{"sum": {{ len "four" }}}'), [{}], [200]],
  'a Nunjucks template': [
    templated('fixtures/a.json.njk', '[{% for n in range(3) %}{{ n }},{% endfor %} 9]'),
    [{}],
    [200],
  ],
  'an OpenAPI object': [
    { openapi: { document: openapi, checkRequests: true } },
    [{}, post('application/json', '{"code":"ABC-1234"}'), post('application/json', '{}')],
    [200, 201, 400],
  ],
  'a resource': [
    { resources: { '/things': {} } },
    [
      post('application/x-www-form-urlencoded', 'size[width]=2'),
      post('application/json', '{"a":'),
      {},
    ],
    [201, 400, 200],
  ],
  'a cost in CEL': [
    { limits: [{ quota: '3/day', cost: '1 + 1' }], routes: { 'GET /things': [] } },
    [{}, {}],
    [200, 429],
  ],
};

/** Its source also runs in the page. */
async function answersOf([provider, inits], library = tapyr) {
  const clock = library.createFakeClock();
  const sim = library.createSimulator({ provider, clock });
  return clock.run(async () => {
    const answers = [];
    for (const init of inits) {
      const signal = AbortSignal.timeout(1000);
      const response = await sim.fetch(`${sim.baseUrl}/things`, { ...init, signal });
      answers.push({ status: response.status, body: await response.text(), time: clock.now() });
    }
    return answers;
  });
}

for (const [name, [provider, inits, statuses]] of Object.entries(CASES)) {
  test(`${name} answers as it does in Node`, async () => {
    const answers = await inPage(answersOf, [provider, inits]);

    assert.deepEqual(answers, await answersOf([provider, inits], inNode));
    assert.deepEqual(
      answers.map(({ status }) => status),
      statuses,
    );
  });
}

test('a function, MSW handlers and a URL each serve as a backend', async () => {
  const bodies = await inPage(async () => {
    const me = () => Response.json({ id: 7 });
    const backends = [me, [msw.http.get('https://shop.test/me', me)], `${location.origin}/real`];
    const clock = tapyr.createFakeClock();
    const ask = async (backend) => {
      const sim = tapyr.createSimulator({ backend, clock });
      return (await sim.fetch(`${sim.baseUrl}/me`, { signal: AbortSignal.timeout(1000) })).json();
    };
    return clock.run(() => Promise.all(backends.map(ask)));
  });

  assert.deepEqual(bodies, [{ id: 7 }, { id: 7 }, { id: 7 }]);
});

test("the browser's own cache can keep an answer", async () => {
  const kept = await inPage(async () => {
    const sim = tapyr.createSimulator({ provider: { routes: { 'GET /me': { id: 7 } } } });
    const response = await sim.fetch(`${sim.baseUrl}/me`);
    const cache = await caches.open('answers');
    await cache.put('/me', response.clone());
    return [response.clone().url, await (await cache.match('/me')).json()];
  });

  assert.deepEqual(kept, ['http://api.test/me', { id: 7 }]);
});

test('what needs Node says so', async () => {
  const messages = await inPage(() => {
    const { createSimulator, sweep, assertResilient } = tapyr;
    const provider = { routes: { 'GET /me': {} } };
    const attempts = [
      () => createSimulator({ provider: 'github' }),
      () => createSimulator({ provider: { extends: 'github' } }),
      () => createSimulator({ provider: { openapi: './openapi.yaml' } }),
      () => createSimulator({ provider, scenario: './outage.yaml' }),
      () => createSimulator({ provider }).listen(),
      () => sweep({ provider, run() {} }),
      () => assertResilient({ provider, run() {} }),
      async () => {
        const sim = createSimulator({ backend: `${location.origin}/real` });
        await sim.fetch(`${sim.baseUrl}/moved`);
        return sim.journal()[0].cause;
      },
    ];
    return Promise.all(attempts.map((attempt) => Promise.resolve().then(attempt).catch(String)));
  });

  for (const message of messages)
    assert.match(message, /needs Node, and this is the browser build/);
});

test('Node gets the Node build, even with the conditions of a test runner that imitates a page', () => {
  const code = "console.log(import.meta.resolve('tapyr-sim'))";
  const args = ['-C', 'browser', '-C', 'module', '--input-type=module', '-e', code];
  const resolved = execFileSync(process.execPath, args, { cwd: example.folder, encoding: 'utf8' });

  assert.match(resolved, /dist\/index\.mjs$/m);
});

test("Jest's jsdom environment gets the Node build, by require and by import", () => {
  const { default: Resolver } = createRequire(import.meta.url)('jest-resolve');
  const resolve = (way) =>
    Resolver.findNodeModule('tapyr-sim', {
      basedir: example.folder,
      conditions: [way, 'default', 'browser'],
    });

  assert.match(resolve('require'), /dist\/index\.cjs$/);
  assert.match(resolve('import'), /dist\/index\.mjs$/);
});
