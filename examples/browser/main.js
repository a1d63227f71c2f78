import { setupWorker } from 'msw/browser';
import { createFakeClock } from 'tapyr-sim';
import { simulateOrders } from './api.js';
import { orderPages } from './client.js';

const form = document.querySelector('form');
const button = form.querySelector('button');
const status = document.querySelector('[role=status]');
const worker = setupWorker();
let workerStart;

function append(listId, textContent) {
  const item = Object.assign(document.createElement('li'), { textContent });
  document.getElementById(listId).append(item);
}

async function fetchThroughWorker(sim) {
  await (workerStart ??= worker.start({ quiet: true }));
  worker.resetHandlers(...sim.handlers);
  return (url, init) => fetch(url, init);
}

async function showOrders(options) {
  const onWait = (code, seconds) => {
    const trouble = code === 429 ? 'Too many requests' : 'The API is down';
    status.textContent = `${trouble}. Trying again in ${seconds} s.`;
  };
  for await (const page of orderPages({ ...options, onWait })) {
    for (const { product } of page) append('orders', product);
  }
}

async function load({ door, fakeClock, careless }) {
  const clock = fakeClock ? createFakeClock() : undefined;
  let firstTime;
  const sim = simulateOrders({
    clock,
    onRequest({ time, method, path, status }) {
      const seconds = (time - (firstTime ??= time)) / 1000;
      append('requests', `${seconds.toFixed(1)} s: ${method} ${path} → ${status}`);
    },
  });
  const fetch = door === 'worker' ? await fetchThroughWorker(sim) : sim.fetch;

  const job = () => showOrders({ baseUrl: sim.baseUrl, fetch, careless });
  await (clock ? clock.run(job) : job());

  const findings = sim.findings().map(({ rule, message }) => `${rule}: ${message}`);
  for (const text of findings.length > 0 ? findings : ['None']) append('findings', text);
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  for (const list of document.querySelectorAll('ol, ul')) list.replaceChildren();
  button.disabled = true;
  status.textContent = 'Loading.';
  try {
    await load(Object.fromEntries(new FormData(form)));
    status.textContent = 'Finished: all orders are here.';
  } catch (error) {
    status.textContent = `Finished with an error: ${error.message}`;
  }
  button.disabled = false;
});
