const { createFakeClock, createSimulator, TapyrSimError } = require('tapyr-sim');
const { lintProvider } = require('tapyr-sim/collector');
const { dottedPath } = require('tapyr-sim/replay');

test('sim.fetch works with no transform settings', async () => {
  const sim = createSimulator({ provider: 'github', clock: createFakeClock() });
  const headers = { authorization: 'Bearer sim-api-key' };
  const response = await sim.fetch(`${sim.baseUrl}/orgs/acme/repos`, { headers });
  expect(dottedPath('$[0].owner.login', await response.json())).toBe('acme');
});

test('so does a contract test, and the entry points share their classes', async () => {
  const summary = await lintProvider('node_modules/tapyr-sim/providers/example-sim');
  expect(summary.series).toBeGreaterThan(0);
  await expect(lintProvider('nowhere')).rejects.toBeInstanceOf(TapyrSimError);
});

test('the types reject what the code rejects', () => {
  // @ts-expect-error: a seed is a number
  expect(() => createSimulator({ provider: 'github', seed: 'one' })).toThrow('seed');
});
