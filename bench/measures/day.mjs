import { createCollector } from '../../dist/collector.mjs';
import { createFakeClock, createSimulator } from '../../dist/index.mjs';
import { compare, interleave, milliseconds, rateOf } from '../rounds.mjs';
import { pathTo } from '../workload.mjs';

let requests;

function badDay() {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'meraki-dashboard', scenario: 'bad-day', clock });
  const collector = createCollector({
    config: pathTo('../providers/meraki-dashboard/examples'),
    env: { MERAKI_API_KEY: 'sim-api-key' },
    fetch: sim.fetch,
    clock,
  });
  return milliseconds(async () => ({ requests } = await clock.run(() => collector.runFor('24h'))));
}

/** Every step is over before either span begins, but for another client that spends the quota. */
const silence = (span) => async () => {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'example-sim', scenario: 'bad-day', clock });
  await clock.advance('24h');
  return 1e6 / (await rateOf(() => clock.advance(span).then(sim.status), 20));
};

const day = await interleave(3, { badDay });
const idle = await interleave(101, {
  'a silent month': silence('720h'),
  'a silent hour': silence('1h'),
});

console.log(
  JSON.stringify([
    {
      measure: 'a day of bad-day with the collector, meraki-dashboard',
      figures: `${(day.median('badDay') / 1000).toFixed(1)} s for ${requests} requests`,
    },
    compare(idle, 'a silent month', 'a silent hour', 'µs', { atMost: 1 }),
  ]),
);
