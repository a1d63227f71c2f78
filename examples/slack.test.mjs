// @slack/web-api, as published, against Slack's cursors, limits and errors on a fake clock.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ErrorCode, LogLevel, WebClient, WebClientEvent } from '@slack/web-api';
import { createFakeClock, createSimulator } from 'tapyr-sim';

function setUp(token) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'slack', baseUrl: 'https://slack.test/api', clock });
  const options = { slackApiUrl: sim.baseUrl, fetch: sim.fetch, logLevel: LogLevel.ERROR };
  return { clock, sim, slack: new WebClient(token, options) };
}

test('the client pages through a 429', async () => {
  const { clock, sim, slack } = setUp('sim-api-key');
  const waits = [];
  slack.on(WebClientEvent.RATE_LIMITED, (seconds) => waits.push(seconds));

  // That makes 21 pages, of a method that allows 20 calls a minute.
  const ids = [];
  await clock.run(async () => {
    for await (const { channels } of slack.paginate('conversations.list', { limit: 12 })) {
      ids.push(...channels.map(({ id }) => id));
    }
  });

  assert.equal(ids.length, 250);
  assert.equal(new Set(ids).size, 250);
  assert.deepEqual(waits, [3]);
  sim.assertNoFindings();
});

test('a wrong token is reported as invalid_auth, although the status is 200', async () => {
  const { sim, slack } = setUp('wrong-token');

  const error = await slack.auth.test().catch((error) => error);

  assert.equal(error.code, ErrorCode.PlatformError);
  assert.equal(error.data.error, 'invalid_auth');
  assert.equal(sim.journal()[0].status, 200);
});
