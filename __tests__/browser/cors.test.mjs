import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { createSimulator } from '../../dist/index.mjs';
import { useChromium } from './chromium.mjs';

const open = useChromium();

/** A blank page on a port of its own, and the simulator on another. */
async function pageBeside(t, options) {
  const site = createServer((_, response) => response.end('<!doctype html>'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const sim = createSimulator({ provider: 'github', ...options });
  const server = await sim.listen();
  t.after(() => {
    site.close().closeAllConnections();
    return server.close();
  });
  return { sim, server, page: await open(`http://127.0.0.1:${site.address().port}`) };
}

async function readInPage(url) {
  const { status, headers } = await fetch(url, {
    headers: { authorization: 'Bearer sim-api-key' },
  });
  return { status, retryAfter: headers.get('retry-after'), link: headers.get('link') };
}

test('a page reads Retry-After and Link from the server on another port', async (t) => {
  const { sim, server, page } = await pageBeside(t, {
    scenario: { steps: [{ errors: { nth: 2, status: 429, headers: { 'Retry-After': '30' } } }] },
  });
  const url = `${server.baseUrl}/orgs/acme/repos?per_page=1`;

  const served = await page.evaluate(readInPage, url);
  const refused = await page.evaluate(readInPage, url);

  assert.equal(served.status, 200);
  assert.match(served.link, /page=2>; rel="next"/);
  assert.deepEqual([refused.status, refused.retryAfter], [429, '30']);
  assert.equal(sim.status().requests, 2, 'a preflight counts for nothing');
});

test('a page cannot read /_sim/', async (t) => {
  const { server, page } = await pageBeside(t);
  const reading = page.evaluate((url) => fetch(url), `${server.url}/_sim/journal`);

  await assert.rejects(reading, /Failed to fetch/);
});
