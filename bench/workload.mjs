// What is asked for: ten pages of 2 KB in turn from us, and the first of them from the peers.
import { fileURLToPath } from 'node:url';
import { createSimulator } from '../dist/index.mjs';

export const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const PROVIDER = pathTo('provider');
export const BIN = pathTo('../dist/bin.cjs');
export const PATH = '/sites/sites-0/devices';
export const INIT = { headers: { authorization: 'Bearer sim-api-key' } };

/** Follows the Link header to the end of the list. */
export async function crawl(sim, firstPath, betweenPages = () => {}) {
  const pages = [];
  for (let url = sim.baseUrl + firstPath; url; betweenPages()) {
    const response = await sim.fetch(url, INIT);
    pages.push({ path: url.slice(sim.baseUrl.length), body: await bodyOf(response) });
    url = /<(.+)>/.exec(response.headers.get('link'))?.[1];
  }
  return pages;
}

/** A refusal is cheap to give, so one would flatter whoever gave it. */
export function bodyOf(response) {
  if (response.status !== 200) throw new Error(`a contender answered ${response.status}`);
  return response.text();
}

/** A clock that the benchmark moves itself. */
export function movingClock(time = Date.UTC(2026, 0, 1)) {
  return { now: () => time, move: (ms) => (time += ms) };
}

const pages = await crawl(createSimulator({ provider: PROVIDER }), PATH);
export const PAGE_PATHS = pages.map(({ path }) => path);
export const BODY = pages[0].body;
