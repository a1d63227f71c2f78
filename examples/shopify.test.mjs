// Two clients of a GraphQL API that reports its failures inside a 200.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createFakeClock, createSimulator, formatSweep, sweep } from 'tapyr-sim';
import { PRODUCTS, store } from './shopify-store.mjs';

const QUERY = `query Products($first: Int!, $after: String) {
  products(first: $first, after: $after) {
    nodes { id title totalInventory }
    pageInfo { hasNextPage endCursor }
  }
}`;

async function send(sim, variables, query = QUERY) {
  const response = await sim.fetch(`${sim.baseUrl}/graphql.json`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-shopify-access-token': 'sim-api-key' },
    body: JSON.stringify({ query, variables }),
  });
  assert.equal(response.status, 200);
  return response.json();
}

async function sendWhenThereIsRoom(sim, variables) {
  for (;;) {
    const answer = await send(sim, variables);
    if (answer.errors?.[0].extensions?.code !== 'THROTTLED') return answer;
    const { requestedQueryCost, throttleStatus } = answer.extensions.cost;
    const seconds =
      (requestedQueryCost - throttleStatus.currentlyAvailable) / throttleStatus.restoreRate;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

async function listProducts(sim, read) {
  const products = [];
  for (let pageInfo = { hasNextPage: true }; pageInfo.hasNextPage;) {
    const answer = await sendWhenThereIsRoom(sim, { first: 250, after: pageInfo.endCursor });
    const page = read(answer).products;
    products.push(...page.nodes);
    pageInfo = page.pageInfo;
  }
  return products;
}

function dataFirst({ data, errors }) {
  if (data) return data;
  throw new Error(errors[0].message);
}

function errorsFirst({ data, errors }) {
  if (errors) throw new Error(errors[0].message);
  return data;
}

function setUp() {
  const clock = createFakeClock();
  return { clock, sim: createSimulator({ ...store, clock }) };
}

test('a client that waits for its points gets every product', async () => {
  const { clock, sim } = setUp();

  assert.deepEqual(await clock.run(() => listProducts(sim, errorsFirst)), PRODUCTS);

  const refusals = sim.journal().filter(({ outcome }) => outcome === 'rate_limited');
  assert.deepEqual(
    refusals.map(({ status }) => status),
    [200, 200],
  );
  sim.assertNoFindings();
});

test('the points that a query did not use come back', async () => {
  const { sim } = setUp();

  const lastHundred = await send(sim, { first: 250, after: btoa(1000) });
  assert.deepEqual(lastHundred.extensions.cost, { requestedQueryCost: 252, actualQueryCost: 102 });

  for (let sent = 0; sent < 3; sent++) await send(sim, { first: 250 });
  const { errors, extensions } = await send(sim, { first: 250 });
  assert.equal(errors[0].extensions.code, 'THROTTLED');
  assert.equal(extensions.cost.throttleStatus.currentlyAvailable, 1000 - 102 - 3 * 252);
});

test('a query that costs more than the bucket holds has its own refusal', async () => {
  const fields = ['a', 'b', 'c', 'd'].map(
    (alias) => `${alias}: products(first: 250) { nodes { id } }`,
  );

  const { errors } = await send(setUp().sim, {}, `{ ${fields.join(' ')} }`);

  assert.equal(errors[0].extensions.code, 'MAX_COST_EXCEEDED');
});

test('a sweep shows the client that reads data before errors', async () => {
  const outcomesOf = async (read) => {
    const run = (sim) => listProducts(sim, read);
    const results = await sweep({ ...store, only: ['partial-data'], run });
    console.log(`${read.name}:\n${formatSweep(results)}`);
    return new Set(results.map(({ outcome }) => outcome));
  };

  assert.deepEqual(await outcomesOf(dataFirst), new Set(['different']));
  assert.deepEqual(await outcomesOf(errorsFirst), new Set(['threw']));
});
