import assert from 'node:assert/strict';
import { once } from 'node:events';
import https from 'node:https';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setupServer } from 'msw/node';
import { createSimulator } from 'tapyr-sim';

const require = createRequire(import.meta.url);
const headers = { authorization: 'Bearer sim-api-key' };

test('this is the oldest msw that the peer range allows', () => {
  const range = require('tapyr-sim/package.json').peerDependencies.msw;
  assert.equal(range.split(' ')[0], `^${require('msw/package.json').version}`);
});

for (const [client, read] of Object.entries({
  fetch: async (url) => (await fetch(url, { headers })).text(),
  'node:https': async (url) => text((await once(https.get(url, { headers }), 'response'))[0]),
})) {
  test(`${client} sees a cut body as an error, and then a whole one`, async (t) => {
    const scenario = { steps: [{ cutBody: { times: 1 } }] };
    const sim = createSimulator({ provider: 'github', baseUrl: 'https://github.test', scenario });
    const server = setupServer(...sim.handlers);
    server.listen({ onUnhandledRequest: 'error' });
    t.after(() => server.close());

    const url = `${sim.baseUrl}/orgs/acme/repos`;
    await assert.rejects(read(url), /terminated|aborted/);
    assert.equal(JSON.parse(await read(url)).length, 30);
  });
}
