import Stripe from 'stripe';

const connect = ({ baseUrl, fetch }) =>
  new Stripe('sim-api-key', {
    host: new URL(baseUrl).host,
    httpClient: Stripe.createFetchHttpClient(fetch),
  });

export default {
  packages: ['stripe'],
  settings: 'It uses `createFetchHttpClient`.',
  api: { provider: 'stripe', baseUrl: 'https://stripe.test/v1', inventory: { charges: 30 } },
  jobs: {
    'for await (… of charges.list())': {
      async run(api) {
        const ids = [];
        for await (const { id } of connect(api).charges.list({ limit: 10 })) ids.push(id);
        return ids;
      },
    },
    'customers.create()': {
      run: async (api) => (await connect(api).customers.create({ name: 'Ada' })).name,
    },
  },
};
