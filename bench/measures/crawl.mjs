import { createSimulator } from '../../dist/index.mjs';
import { compare, interleave, milliseconds } from '../rounds.mjs';
import { crawl, movingClock, PATH, PROVIDER } from '../workload.mjs';

const crawlOf = (devices) => () => {
  const clock = movingClock();
  const sim = createSimulator({ provider: PROVIDER, inventory: { devices }, clock });
  globalThis.gc();
  return milliseconds(async () => {
    const pages = await crawl(sim, `${PATH}?size=100`, () => clock.move(1000));
    if (pages.length !== devices / 100) throw new Error(`the crawl took ${pages.length} pages`);
  });
};

const results = await interleave(7, {
  'a crawl of 100,000': crawlOf(100_000),
  'one of 10,000': crawlOf(10_000),
});

const row = compare(results, 'a crawl of 100,000', 'one of 10,000', 'ms', { atMost: 12 });
console.log(JSON.stringify([row]));
