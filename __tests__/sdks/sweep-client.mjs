// Usage: sweep-client.mjs CLIENT. Sweeps each of its jobs, and sends its parent what was seen.
import { sweep } from '../../dist/index.mjs';
import { harmOf } from './harm.mjs';

const { default: client } = await import(`./clients/${process.argv[2]}.mjs`);
const { packages, settings, api, jobs } = client;

const runs = [];
for (const [job, { run }] of Object.entries(jobs)) {
  const results = await sweep({ ...api, level: 'thorough', run });
  const expected = results.find(({ outcome }) => outcome === 'same').result;

  for (const { fault, request, outcome, ok, findings, result } of results) {
    const rules = findings.map(({ rule }) => rule);
    const wroteTwice = rules.includes('duplicate-write');
    const harm = outcome === 'different' ? harmOf({ expected, result, wroteTwice }) : undefined;
    runs.push({ job, fault, nth: Number(request.split('#').at(-1)), outcome, ok, rules, harm });
  }
}
process.send({ packages, settings, runs }, () => process.exit());
