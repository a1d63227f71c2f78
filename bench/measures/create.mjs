import { createSimulator } from '../../dist/index.mjs';
import { compare, interleave, rateOf } from '../rounds.mjs';
import { bodyOf, INIT, movingClock } from '../workload.mjs';

const provider = 'meraki-dashboard';
const clock = movingClock();
const sim = createSimulator({ provider, clock });

// The provider's cheapest request, which makes the ratio the hardest to meet.
function request() {
  clock.move(100);
  return sim.fetch(`${sim.baseUrl}/organizations`, INIT).then(bodyOf);
}

const microseconds = (call) => async () => 1e6 / (await rateOf(call));
const results = await interleave(9, {
  'a second createSimulator': microseconds(() => createSimulator({ provider })),
  'one request': microseconds(request),
});

const row = compare(results, 'a second createSimulator', 'one request', 'µs', { atMost: 50 });
console.log(JSON.stringify([row]));
