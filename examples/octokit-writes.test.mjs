// Octokit's retry plugin, as published, when the answer to a new issue never reaches it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Octokit } from '@octokit/core';
import { retry } from '@octokit/plugin-retry';
import { createFakeClock, createSimulator } from 'tapyr-sim';

const GitHub = Octokit.plugin(retry);
const ISSUES = '/repos/acme/billing-api/issues';
const title = 'The nightly build failed';

function setUp(kind) {
  const clock = createFakeClock();
  const baseUrl = 'https://github.test';
  const steps = [{ loseAnswer: { kind, methods: ['POST'], nth: 1 } }];
  const sim = createSimulator({ provider: 'github', baseUrl, clock, scenario: { steps } });
  const github = new GitHub({ auth: 'sim-api-key', baseUrl, request: { fetch: sim.fetch } });
  const opened = () =>
    sim
      .resource(ISSUES)
      .items()
      .filter((issue) => issue.title === title)
      .map(({ number }) => number);
  return { clock, sim, github, opened };
}

for (const kind of ['drop', 'gatewayTimeout']) {
  test(`the plugin sends the POST again, and opens the issue twice: ${kind}`, async () => {
    const { clock, sim, github, opened } = setUp(kind);

    const { data } = await clock.run(() => github.request(`POST ${ISSUES}`, { title }));

    assert.equal(data.number, 47);
    assert.deepEqual(opened(), [47, 46]);
    assert.throws(() => sim.assertNoFindings(), /duplicate-write/);
  });
}

test('a client that looks before it tries again opens it once', async () => {
  const { clock, sim, github, opened } = setUp('drop');
  const open = async () =>
    (await github.request(`POST ${ISSUES}`, { title, request: { retries: 0 } })).data;

  const issue = await clock.run(() =>
    open().catch(async () => {
      const { data: newest } = await github.request(`GET ${ISSUES}`);
      return newest.find((issue) => issue.title === title) ?? open();
    }),
  );

  assert.equal(issue.number, 46);
  assert.deepEqual(opened(), [46]);
  sim.assertNoFindings();
});
