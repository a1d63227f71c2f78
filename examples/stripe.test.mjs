// stripe-node, as published, against Stripe's pages, limits and errors on a fake clock.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import Stripe from 'stripe';
import { createFakeClock, createSimulator } from 'tapyr-sim';

const { StripeAuthenticationError, StripeInvalidRequestError, StripeRateLimitError } =
  Stripe.errors;

function setUp({ key = 'sim-api-key', steps = [] } = {}) {
  const clock = createFakeClock();
  const baseUrl = 'https://stripe.test/v1';
  const sim = createSimulator({ provider: 'stripe', baseUrl, clock, scenario: { steps } });
  const httpClient = Stripe.createFetchHttpClient(sim.fetch);
  return { clock, sim, stripe: new Stripe(key, { host: 'stripe.test', httpClient }) };
}

async function idsOf(list) {
  const ids = [];
  for await (const { id } of list) ids.push(id);
  return ids;
}

test('stripe-node pages forwards and backwards', async () => {
  const { clock, sim, stripe } = setUp();

  const newestFirst = await clock.run(() => idsOf(stripe.charges.list({ limit: 100 })));
  assert.equal(new Set(newestFirst).size, 250);

  const oldest = newestFirst.pop();
  const backwards = { limit: 100, ending_before: oldest };
  const oldestFirst = await clock.run(() => idsOf(stripe.charges.list(backwards)));
  assert.deepEqual(oldestFirst, newestFirst.toReversed());
  sim.assertNoFindings();
});

test('stripe-node retries a 500', async () => {
  const { clock, sim, stripe } = setUp({ steps: [{ errors: { status: 500, nth: 2 } }] });

  const ids = await clock.run(() => idsOf(stripe.charges.list({ limit: 100 })));

  assert.equal(ids.length, 250);
  const statuses = sim.journal().map(({ status }) => status);
  assert.deepEqual(statuses, [200, 500, 200, 200]);
});

test('the 26th request in a second throws StripeRateLimitError', async () => {
  const { clock, stripe } = setUp();

  await clock.run(async () => {
    await Promise.all(Array.from({ length: 25 }, () => stripe.charges.list()));
    await assert.rejects(stripe.charges.list(), StripeRateLimitError);
  });
});

test('a wrong key throws StripeAuthenticationError', async () => {
  const { stripe } = setUp({ key: 'wrong-key' });

  await assert.rejects(stripe.charges.list(), StripeAuthenticationError);
});

test('an unknown id throws StripeInvalidRequestError', async () => {
  const { stripe } = setUp();

  await assert.rejects(stripe.charges.retrieve('ch_unknown'), StripeInvalidRequestError);
});
