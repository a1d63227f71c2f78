import { sweep } from 'tapyr-sim';

const minute = (number) => new Date(Date.UTC(2025, 0, 1, 0, number)).toISOString();
const items = Array.from({ length: 25 }, (_, index) => ({
  id: index + 1,
  status: index % 2 ? 'open' : 'paid',
  updated_at: minute(index),
}));
const filters = {
  status: { field: 'status' },
  updated_after: { field: 'updated_at', is: 'above' },
  updated_since: { field: 'updated_at', is: 'atLeast' },
  after_id: { field: 'id', is: 'above' },
};
const orders = {
  pagination: 'offset',
  resources: { '/orders': { items, filters, order: 'lastUpdated' } },
};

const read = async (sim, path) => (await sim.fetch(sim.baseUrl + path)).json();
const sweepTies = (provider, run) =>
  sweep({ provider, run, level: 'thorough', only: ['item-added-tied'] });

/** Asks for a first page each time, with a filter that moves along. */
const syncBy = (parameter, field) => async (sim) => {
  const kept = new Map();
  for (let filter = '', size = -1; kept.size > size;) {
    size = kept.size;
    const page = await read(sim, `/orders?limit=10${filter}`);
    for (const order of page) kept.set(order.id, order);
    filter = `&${parameter}=${page.at(-1)?.[field]}`;
  }
  return [...kept.keys()];
};

test('a job that asks for what came after a time skips the item that ties with it', async () => {
  const failures = (await sweepTies(orders, syncBy('updated_after', 'updated_at'))).filter(
    ({ ok }) => !ok,
  );
  expect(failures).toMatchObject([{ findings: [{ rule: 'skipped-item' }] }]);
  expect(failures[0].findings[0].message).toContain('never brought item 21');
  expect(failures[0].result).not.toContain(21);
});

test.each([
  ['from a time on', orders, syncBy('updated_since', 'updated_at')],
  [
    'after an id',
    { ...orders, resources: { '/orders': { items, filters } } },
    syncBy('after_id', 'id'),
  ],
  [
    'for the first page of each status',
    orders,
    async (sim) => [
      await read(sim, '/orders?limit=5&status=paid'),
      await read(sim, '/orders?limit=5&status=open'),
    ],
  ],
])('a job that asks %s is not blamed for a tie', async (_, provider, run) => {
  const results = await sweepTies(provider, run);
  expect(results.length).toBeGreaterThan(0);
  expect(results.filter(({ ok }) => !ok)).toEqual([]);
});

test("a change to a nested list is held against a clean run with that parent's list changed", async () => {
  const provider = {
    pagination: 'cursor',
    resources: { '/shops': { items: [{ id: 1 }, { id: 2 }] }, '/shops/{shop}/orders': { items } },
  };
  async function run(sim) {
    const ids = [];
    for (const shop of [1, 2]) {
      for (let query = ''; query !== undefined;) {
        const response = await sim.fetch(`${sim.baseUrl}/shops/${shop}/orders?limit=10${query}`);
        ids.push(...(await response.json()).map(({ id }) => `${shop}/${id}`));
        const cursor = response.headers.get('x-next-cursor');
        query = cursor ? `&cursor=${cursor}` : undefined;
      }
    }
    return ids;
  }
  const results = await sweepTies(provider, run);
  expect(results.map(({ result }) => result.at(-1))).toContain('2/26');
  expect(results.filter(({ ok }) => !ok)).toEqual([]);
});
