// Sweeps a client against the MSW handlers that its other tests already use.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { http, HttpResponse } from 'msw';
import { sweep } from 'tapyr-sim';
import { listOrders, pageOfOrders } from './order-list.mjs';

const handlers = [
  http.get('https://shop.test/orders', ({ request }) =>
    HttpResponse.json(pageOfOrders(Number(new URL(request.url).searchParams.get('page')))),
  ),
];

test('an outage that outlasts the retries gives 20 of 25 orders, and no error', async () => {
  const results = await sweep({ backend: handlers, level: 'thorough', run: listOrders });

  const wrong = results.find(({ name }) => name === '503-lasting at GET /orders #3');
  assert.equal(wrong.outcome, 'different');
  assert.equal(wrong.result.length, 20);
});
