// Syncs orders both ways: it pulls the shop's, and pushes those that the shop lacks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertResilient } from 'tapyr-sim';

const provider = {
  pagination: 'cursor',
  idempotency: true,
  resources: {
    '/orders': { items: ['a', 'b', 'c', 'd', 'e'].map((sku, index) => ({ id: index + 1, sku })) },
  },
};
const LOCAL_SKUS = ['b', 'x', 'y'];
const ATTEMPTS = 4;

function waitOf(response, attempt) {
  const asked = response?.headers.get('retry-after') ?? '';
  const untilDate = Date.parse(asked) - Date.parse(response?.headers.get('date'));
  const askedMs = /^\d+$/.test(asked) ? asked * 1000 : untilDate;
  return Math.max(askedMs || 0, 1000 * 2 ** attempt);
}

/** `initOf` is called for each attempt. */
async function call(fetch, url, initOf = () => ({})) {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const response = await fetch(url, { ...initOf(), signal: AbortSignal.timeout(10_000) }).catch(
      () => undefined,
    );
    const body = response?.ok ? await response.json().catch(() => undefined) : undefined;
    if (body) return { body, headers: response.headers };
    await new Promise((resolve) => setTimeout(resolve, waitOf(response, attempt)));
  }
  throw new Error(`${url} failed ${ATTEMPTS} times`);
}

async function pull({ baseUrl, fetch }) {
  const orders = [];
  const followed = new Set();
  for (let cursor = ''; cursor !== null && !followed.has(cursor);) {
    followed.add(cursor);
    const { body, headers } = await call(fetch, `${baseUrl}/orders?limit=2&cursor=${cursor}`);
    orders.push(...body);
    cursor = headers.get('x-next-cursor');
  }
  return orders;
}

async function sync({ baseUrl, fetch }, { keepsKey }) {
  const orders = await pull({ baseUrl, fetch });
  for (const sku of LOCAL_SKUS.filter((one) => !orders.some((order) => order.sku === one))) {
    const key = crypto.randomUUID();
    const { body } = await call(fetch, `${baseUrl}/orders`, () => ({
      method: 'POST',
      headers: { 'idempotency-key': keepsKey ? key : crypto.randomUUID() },
      body: JSON.stringify({ sku }),
    }));
    orders.push(body);
  }
  return orders;
}

test('a new key for each attempt orders twice', async () => {
  const sweeping = assertResilient({ provider, run: (sim) => sync(sim, { keepsKey: false }) });
  await assert.rejects(sweeping, (error) => {
    console.log(error.message);
    return /duplicate-write: POST \/orders .* key changed/.test(error.message);
  });
});

test('one key for all attempts survives every fault', () =>
  assertResilient({ provider, run: (sim) => sync(sim, { keepsKey: true }) }));
