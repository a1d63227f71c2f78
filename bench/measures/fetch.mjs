import fetchMock from 'fetch-mock';
import { http } from 'msw';
import { setupServer } from 'msw/node';
import { fetch as undiciFetch, MockAgent } from 'undici';
import { createSimulator } from '../../dist/index.mjs';
import { compare, interleave, rateOf } from '../rounds.mjs';
import { BODY, bodyOf, INIT, PAGE_PATHS, PATH, PROVIDER } from '../workload.mjs';

const sim = createSimulator({ provider: PROVIDER });
const urls = PAGE_PATHS.map((path) => sim.baseUrl + path);
const [url] = urls;
const headers = { 'content-type': 'application/json' };

const dispatcher = new MockAgent();
dispatcher.disableNetConnect();
dispatcher.get(sim.baseUrl).intercept({ path: PATH }).reply(200, BODY, { headers }).persist();

const server = setupServer(http.get(url, () => new Response(BODY, { headers })));

const mock = fetchMock.createInstance().get(url, { body: BODY, headers });

const results = await interleave(15, {
  'sim.fetch': () => rateOf((call) => sim.fetch(urls[call % urls.length], INIT).then(bodyOf)),
  MockAgent: () => rateOf(() => undiciFetch(url, { ...INIT, dispatcher }).then(bodyOf)),
  // Only for its own turn, since msw wraps the global Response and slows whoever uses that.
  msw: () => {
    server.listen({ onUnhandledRequest: 'error' });
    return rateOf(() => fetch(url, INIT).then(bodyOf)).finally(() => server.close());
  },
  'fetch-mock': () => {
    mock.clearHistory();
    return rateOf(() => mock.fetchHandler(url, INIT).then(bodyOf));
  },
});

console.log(
  JSON.stringify([
    compare(results, 'sim.fetch', 'MockAgent', 'requests/s', { atLeast: 1.5 }),
    compare(results, 'sim.fetch', 'msw', 'requests/s', { atLeast: 4 }),
    compare(results, 'sim.fetch', 'fetch-mock', 'requests/s', { atLeast: 1 }),
  ]),
);
