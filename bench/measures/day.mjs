import { createCollector } from '../../dist/collector.mjs';
import { createFakeClock, createSimulator } from '../../dist/index.mjs';
import { interleave, milliseconds } from '../rounds.mjs';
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

const day = await interleave(3, { badDay });

console.log(
  JSON.stringify([
    {
      measure: 'a day of bad-day with the collector, meraki-dashboard',
      figures: `${(day.median('badDay') / 1000).toFixed(1)} s for ${requests} requests`,
    },
  ]),
);
