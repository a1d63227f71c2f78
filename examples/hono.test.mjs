// Sweeps a client against a Hono app that knows nothing of the simulator.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Hono } from 'hono';
import { formatSweep, sweep } from 'tapyr-sim';
import { listOrders, pageOfOrders } from './order-list.mjs';

const app = new Hono().get('/orders', (c) => c.json(pageOfOrders(Number(c.req.query('page')))));

test('an outage that outlasts the retries gives 20 of 25 orders, and no error', async () => {
  const results = await sweep({ backend: app.fetch, level: 'thorough', run: listOrders });

  const wrong = results.find(({ name }) => name === '503-lasting at GET /orders #3');
  assert.equal(wrong.outcome, 'different');
  assert.equal(wrong.result.length, 20);
  console.log(formatSweep(results));
});
