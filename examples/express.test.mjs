// Sweeps a client against an Express server, by its URL.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import express from 'express';
import { sweep } from 'tapyr-sim';
import { listOrders, pageOfOrders } from './order-list.mjs';

const app = express().get('/orders', (request, response) =>
  response.json(pageOfOrders(Number(request.query.page))),
);

test('an outage that outlasts the retries gives 20 of 25 orders, and no error', async (t) => {
  const server = app.listen(0, '127.0.0.1');
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  await once(server, 'listening');
  const backend = `http://127.0.0.1:${server.address().port}`;

  const results = await sweep({ backend, level: 'thorough', run: listOrders });

  const wrong = results.find(({ name }) => name === '503-lasting at GET /orders #3');
  assert.equal(wrong.outcome, 'different');
  assert.equal(wrong.result.length, 20);
});
