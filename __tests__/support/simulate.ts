import { createFakeClock, createSimulator } from 'tapyr-sim';
import { documents } from './documents';

export const PING = { path: '/ping', response: { body: { ok: true } } };

export const numbers = (length) => Array.from({ length }, (_, index) => index);

export const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

/** A small API on a fake clock. `provider` and `simulation` are specs; the rest are options. */
export function simulate({ provider = {}, simulation = {}, fixtures, steps, ...options } = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({
    provider: documents(provider, { routes: [PING], ...simulation }, fixtures),
    scenario: steps && { steps },
    clock,
    ...options,
  });
  const get = (path = '/ping', init = {}) => sim.fetch(sim.baseUrl + path, init);
  const json = async (path, init) => (await get(path, init)).json();
  const status = async (path, init) => (await get(path, init)).status;

  async function statuses(count, path, init) {
    const seen = [];
    while (seen.length < count) seen.push(await status(path, init));
    return seen;
  }

  return { sim, clock, get, json, status, statuses };
}

/** A clock for laws that take many steps and never sleep: moving it waits for nothing. */
export function handClock(time = Date.UTC(2026, 0, 1)) {
  return { now: () => time, move: (ms) => (time += ms), sleep: () => Promise.reject() };
}
