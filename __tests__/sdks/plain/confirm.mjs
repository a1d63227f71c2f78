// Usage: confirm.mjs CLIENT RUNS. Repeats runs of a sweep on a plain server and the real clock, in a
// process that never loads tapyr-sim. Fails unless each goes wrong in the same way.
import assert from 'node:assert/strict';
import { harmOf } from '../harm.mjs';
import { FAULTS, serve } from './server.mjs';

const [name, runs] = process.argv.slice(2);
const { default: client } = await import(`../clients/${name}.mjs`);

async function runOnPlainServer({ run, plain }, strike) {
  const { baseUrl } = client.api;
  const server = await serve(plain, new URL(baseUrl).origin, strike);
  try {
    return { result: await run({ baseUrl, fetch: server.fetch }), writes: server.written.size };
  } finally {
    server.close();
  }
}

for (const { job, fault, nth, harm } of JSON.parse(runs)) {
  const where = `${name}, ${job}, ${fault} at request ${nth}`;
  assert.ok(client.jobs[job].plain, `${where}: give the job a plain API`);
  assert.ok(FAULTS[fault], `${where}: add the fault to plain/server.mjs`);

  const clean = await runOnPlainServer(client.jobs[job]);
  const struck = await runOnPlainServer(client.jobs[job], { fault, nth }).catch((cause) => {
    throw new Error(`${where}: the job throws on a plain server, and not in the sweep`, { cause });
  });
  assert.notDeepEqual(struck, clean, `${where}: only the sweep sees a wrong result`);
  const seen = harmOf({
    expected: clean.result,
    result: struck.result,
    wroteTwice: struck.writes > clean.writes,
  });
  assert.equal(seen, harm, `${where}: "${harm}" in the sweep, and "${seen}" on a plain server`);
}
// Some SDKs leave timers running.
process.exit();
