// stripe-node, as published, when the answer to a write never reaches it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import Stripe from 'stripe';
import { createFakeClock, createSimulator } from 'tapyr-sim';

const ADA = { email: 'ada@example.com', name: 'Ada' };

function setUp(steps = [], options = {}) {
  const clock = createFakeClock();
  const baseUrl = 'https://stripe.test/v1';
  const sim = createSimulator({ provider: 'stripe', baseUrl, clock, scenario: { steps } });
  const httpClient = Stripe.createFetchHttpClient(sim.fetch);
  const stripe = new Stripe('sim-api-key', { host: 'stripe.test', httpClient, ...options });
  const adas = () =>
    sim
      .resource('/customers')
      .items()
      .filter(({ email }) => email === ADA.email);
  return { clock, sim, stripe, adas };
}

const loseFirstAnswer = (kind) => [{ loseAnswer: { kind, methods: ['POST'], nth: 1 } }];

for (const kind of ['drop', 'gatewayTimeout', 'late']) {
  test(`stripe-node retries a create with the same key, and leaves one customer: ${kind}`, async () => {
    const { clock, sim, stripe, adas } = setUp(loseFirstAnswer(kind));

    const customer = await clock.run(() => stripe.customers.create(ADA));

    assert.equal(sim.journal().length, 2);
    assert.equal(customer.lastResponse.headers['idempotent-replayed'], 'true');
    assert.deepEqual(
      adas().map(({ id }) => id),
      [customer.id],
    );
    sim.assertNoFindings();
  });
}

test('a retry around stripe-node has no key in common, and leaves two', async () => {
  const { clock, sim, stripe, adas } = setUp(loseFirstAnswer('gatewayTimeout'), {
    maxNetworkRetries: 0,
  });

  await clock.run(async () => {
    await assert.rejects(stripe.customers.create(ADA));
    await clock.sleep('1s');
    await stripe.customers.create(ADA);
  });

  assert.equal(adas().length, 2);
  assert.throws(() => sim.assertNoFindings(), /duplicate-write/);
});

test('a key is refused with other parameters, until a day has passed', async () => {
  const { clock, stripe } = setUp();
  const create = (name) => stripe.customers.create({ name }, { idempotencyKey: 'sign-up-7' });

  await clock.run(async () => {
    await create('Ada');
    await assert.rejects(create('Grace'), Stripe.errors.StripeIdempotencyError);
    await clock.sleep('24h');
    assert.equal((await create('Grace')).name, 'Grace');
  });
});
