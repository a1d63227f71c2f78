import { createFakeClock, createSimulator } from 'tapyr-sim';

/** A provider in the short form on a fake clock, with ways to call it. */
export function openShort(provider, steps = [], options = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider, clock, scenario: { steps }, ...options });
  const get = (path, init) => sim.fetch(sim.baseUrl + path, init);
  const json = async (path, init) => (await get(path, init)).json();
  const send = (method, path, body, headers) =>
    get(path, { method, body: JSON.stringify(body), headers });
  const rules = () => sim.findings().map(({ rule }) => rule);
  return { sim, clock, get, json, send, rules };
}

export const itemsUpTo = (count) =>
  Array.from({ length: count }, (_, index) => ({ id: index + 1 }));
