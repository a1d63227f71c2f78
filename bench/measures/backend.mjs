import { createSimulator } from '../../dist/index.mjs';
import { compare, interleave, rateOf } from '../rounds.mjs';
import { BODY, bodyOf, INIT } from '../workload.mjs';

const page = JSON.parse(BODY);
const backend = async () => Response.json(page);
const sim = createSimulator({ backend });
const url = `${sim.baseUrl}/sites/7/devices`;

const results = await interleave(15, {
  'a fetch function as backend': () => rateOf(() => sim.fetch(url, INIT).then(bodyOf)),
  'calling it directly': () => rateOf(() => backend(new Request(url, INIT)).then(bodyOf)),
});
console.log(
  JSON.stringify([
    compare(results, 'a fetch function as backend', 'calling it directly', 'requests/s', {
      atLeast: 0.7,
    }),
  ]),
);
