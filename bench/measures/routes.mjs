import { createSimulator } from '../../dist/index.mjs';
import { compare, interleave, rateOf } from '../rounds.mjs';
import { bodyOf } from '../workload.mjs';

function among(count) {
  const routes = Array.from({ length: count }, (_, index) => [
    `GET /things-${index}/{id}/parts`,
    { index },
  ]);
  const sim = createSimulator({ provider: { routes: Object.fromEntries(routes) } });
  // Ten routes in either case, spread over the table up to its last one.
  const urls = Array.from(
    { length: 10 },
    (_, tenth) => `${sim.baseUrl}/things-${((tenth + 1) * count) / 10 - 1}/7/parts`,
  );
  return async () => 1e6 / (await rateOf((call) => sim.fetch(urls[call % 10]).then(bodyOf)));
}

const results = await interleave(15, {
  'a request among 1,000 routes': among(1000),
  'among 10': among(10),
});
console.log(
  JSON.stringify([
    compare(results, 'a request among 1,000 routes', 'among 10', 'µs', { atMost: 1.2 }),
  ]),
);
