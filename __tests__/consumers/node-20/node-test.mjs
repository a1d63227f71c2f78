import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createFakeClock, createSimulator } from 'tapyr-sim';
import { createCollector } from 'tapyr-sim/collector';
import { isTransientFailure } from 'tapyr-sim/replay';

test('every entry point works as ESM', async () => {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'meraki-dashboard', scenario: { steps: [] }, clock });
  const collector = createCollector({
    config: 'node_modules/tapyr-sim/providers/meraki-dashboard/examples',
    env: { MERAKI_API_KEY: 'sim-api-key' },
    fetch: sim.fetch,
    clock,
  });
  const { requests, errors } = await clock.run(() => collector.runOnce());
  assert.deepEqual([requests, errors], [sim.status().stats.served, []]);
  assert.equal(isTransientFailure(undefined), true);
});
