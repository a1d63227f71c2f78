import { sweep } from 'tapyr-sim';
import { exampleCollector, INVENTORIES, PROVIDERS } from './built-in';

test.each(PROVIDERS)('no fault of a sweep changes what is collected from %s', async (provider) => {
  const results = await sweep({
    provider,
    inventory: INVENTORIES[provider],
    async run(sim, clock) {
      const { samples, errors } = await exampleCollector(provider, {
        clock,
        fetch: sim.fetch,
      }).runOnce();
      if (errors.length > 0) throw new Error(errors[0].error);
      return samples;
    },
  });
  const troubles = results
    .filter(({ outcome, findings }) => outcome !== 'same' || findings.length > 0)
    .map(({ fault, request, outcome, error, findings }) =>
      [fault, request, outcome, error?.message, ...findings.map(({ message }) => message)].join(
        ' | ',
      ),
    );
  expect(troubles).toEqual([]);
  expect(results.length).toBeGreaterThanOrEqual(30);
});
