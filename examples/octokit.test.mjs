// Octokit and its plugins, as published, against GitHub's limits on a fake clock.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { createFakeClock, createSimulator } from 'tapyr-sim';

const GitHub = Octokit.plugin(paginateRest, retry, throttling);

function setUp(...steps) {
  const clock = createFakeClock();
  const baseUrl = 'https://github.test';
  const sim = createSimulator({ provider: 'github', baseUrl, clock, scenario: { steps } });

  const waits = [];
  const noteAndRetry = (limit) => (seconds) => {
    waits.push({ limit, seconds });
    return true;
  };
  const github = new GitHub({
    auth: 'sim-api-key',
    baseUrl,
    request: { fetch: sim.fetch },
    throttle: {
      id: randomUUID(), // Clients with the same id share their queues.
      onRateLimit: noteAndRetry('primary'),
      onSecondaryRateLimit: noteAndRetry('secondary'),
    },
  });
  return { clock, sim, github, waits };
}

test('Octokit exhausts core, sleeps until the reset, and gets every repository once', async () => {
  const { clock, sim, github, waits } = setUp({ limits: { core: { max: 5 } } });

  const repos = await clock.run(() => github.paginate('GET /orgs/acme/repos'));

  assert.equal(repos.length, 250);
  assert.equal(new Set(repos.map(({ id }) => id)).size, 250);
  assert.equal(waits.length, 1);
  assert.equal(waits[0].limit, 'primary');
  assert.match(new Date(clock.now()).toISOString(), /^2026-01-01T01:00:/);
  sim.assertNoFindings();
});

test('a secondary limit reaches onSecondaryRateLimit', async () => {
  const { clock, sim, github, waits } = setUp({ limits: { 'secondary-points': { max: 5 } } });

  const repos = await clock.run(() => github.paginate('GET /orgs/acme/repos'));

  assert.equal(repos.length, 250);
  assert.deepEqual(waits, [{ limit: 'secondary', seconds: 60 }]);
  sim.assertNoFindings();
});

test('a 304 costs nothing', async () => {
  const { clock, github } = setUp();

  await clock.run(async () => {
    const first = await github.request('GET /orgs/acme/repos');
    assert.equal(first.headers['x-ratelimit-remaining'], '4999');

    const headers = { 'if-none-match': first.headers.etag };
    const again = await github.request('GET /orgs/acme/repos', { headers }).catch((error) => error);
    assert.equal(again.status, 304);
    assert.equal(again.response.headers['x-ratelimit-remaining'], '4999');
  });
});

test('/rate_limit agrees with the headers', async () => {
  const { clock, github } = setUp();

  await clock.run(async () => {
    const { headers } = await github.request('GET /orgs/acme');
    await clock.sleep('10m');
    const { data } = await github.request('GET /rate_limit');

    for (const field of ['limit', 'used', 'remaining', 'reset']) {
      assert.equal(data.resources.core[field], Number(headers[`x-ratelimit-${field}`]));
    }
  });
});
