// Sweeps a client made with openapi-fetch, with nothing but the API's document to go on.
// Pinned: openapi-fetch 0.17.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import createClient from 'openapi-fetch';
import { assertResilient } from 'tapyr-sim';

const provider = fileURLToPath(new URL('openapi/shop.yaml', import.meta.url));
const ATTEMPTS = 10;

function waitAskedBy(response) {
  const asked = response?.headers.get('retry-after') ?? '';
  return (/^\d+$/.test(asked) ? asked * 1000 : Date.parse(asked) - Date.now()) || 0;
}

/** openapi-fetch does not retry, and it throws on a dropped connection or a broken body. */
async function patiently(send) {
  for (let attempt = 1; ; attempt++) {
    const { data, response } = await send(AbortSignal.timeout(30_000)).catch(() => ({}));
    if (data) return data;
    const isFinal =
      response?.status >= 400 &&
      response.status < 500 &&
      ![408, 409, 429].includes(response.status);
    if (isFinal || attempt === ATTEMPTS) throw new Error(`gave up with ${response?.status}`);
    const backOff = 500 * 2 ** attempt * (1 + Math.random() / 2);
    await new Promise((resolve) => setTimeout(resolve, Math.max(backOff, waitAskedBy(response))));
  }
}

/** Adds up the orders, and books the tax on them as one more. */
function bookTax({ sendsKey }) {
  return async ({ baseUrl, fetch }) => {
    const shop = createClient({ baseUrl, fetch, headers: { authorization: 'Bearer any-key' } });
    const amounts = new Map();
    const followed = new Set();
    for (let cursor; cursor !== null && !followed.has(cursor);) {
      followed.add(cursor);
      const params = { query: { cursor, limit: 100 } };
      const page = await patiently((signal) => shop.GET('/orders', { params, signal }));
      for (const { id, amount } of page.data) amounts.set(id, amount);
      cursor = page.next_cursor;
    }

    const total = [...amounts.values()].reduce((sum, amount) => sum + amount, 0);
    const body = { email: 'tax@example.com', amount: Math.round(total / 5) };
    const headers = sendsKey ? { 'idempotency-key': crypto.randomUUID() } : {};
    return patiently((signal) => shop.POST('/orders', { body, headers, signal }));
  };
}

test('the job survives a bad day', () =>
  assertResilient({ provider, run: bookTax({ sendsKey: true }) }));

test('without an idempotency key, a lost answer books the tax twice', () =>
  assert.rejects(
    assertResilient({ provider, run: bookTax({ sendsKey: false }) }),
    /twice|duplicate/,
  ));
