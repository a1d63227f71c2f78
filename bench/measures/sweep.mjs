import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { createFakeClock, createSimulator, sweep } from '../../dist/index.mjs';
import { compare, interleave, milliseconds, repeat } from '../rounds.mjs';
import { bodyOf, INIT } from '../workload.mjs';

const API = { provider: 'github', baseUrl: 'https://github.test' };
const GitHub = Octokit.plugin(paginateRest, retry);

const listRepositories = ({ baseUrl, fetch }) =>
  new GitHub({ auth: 'sim-api-key', baseUrl, request: { fetch } }).paginate('GET /orgs/acme/repos');

const octokit = await interleave(5, {
  'a thorough sweep of Octokit': () =>
    milliseconds(() => sweep({ ...API, level: 'thorough', run: listRepositories })),
  'one plain run': () =>
    milliseconds(() => {
      const clock = createFakeClock();
      return clock.run(() => listRepositories(createSimulator({ ...API, clock })));
    }),
});

/** The times of a sweep's first run and of its second, which both read all 25 pages. */
async function runsOfSweep() {
  const times = [];
  async function run(sim) {
    let characters = 0;
    for (let page = 1; page <= 25; page++) {
      characters += (
        await sim
          .fetch(`${sim.baseUrl}/orgs/acme/repos?per_page=10&page=${page}`, INIT)
          .then(bodyOf)
      ).length;
    }
    return characters;
  }
  const beforeEach = () => times.push(performance.now());
  await sweep({ ...API, only: ['comma-in-link'], run, beforeEach });
  return { 'its first run': times[1] - times[0], 'one run in a sweep': times[2] - times[1] };
}

const runs = await repeat(15, runsOfSweep);

console.log(
  JSON.stringify([
    compare(octokit, 'a thorough sweep of Octokit', 'one plain run', 'ms', { atMost: 150 }),
    compare(runs, 'one run in a sweep', 'its first run', 'ms', { atMost: 0.6 }),
  ]),
);
