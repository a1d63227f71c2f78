import { createAdminApiClient } from '@shopify/admin-api-client';
import { store } from '../../../examples/shopify-store.mjs';

const QUERY = `query Products($after: String) {
  products(first: 10, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
}`;
const PAGES = 3;

function connect({ baseUrl, fetch }) {
  const { host, pathname } = new URL(baseUrl);
  return createAdminApiClient({
    storeDomain: host,
    apiVersion: pathname.split('/').at(-1),
    accessToken: 'sim-api-key',
    customFetchApi: fetch,
    retries: 2,
    // Otherwise it warns of any version that is not current by the clock.
    logger() {},
  });
}

export default {
  packages: ['@shopify/admin-api-client'],
  settings:
    'It has `retries: 2`, where the default is none. It has no pager and does not throw, so the job follows `endCursor` for three pages, and throws on `errors`. The API is [the Shopify example](../examples/shopify-store.mjs).',
  api: { ...store, baseUrl: store.provider.baseUrl },
  jobs: {
    'request() in a loop': {
      async run(api) {
        const client = connect(api);
        const ids = [];
        let after;
        for (let page = 0; page < PAGES; page++) {
          const { data, errors } = await client.request(QUERY, { variables: { after } });
          if (errors) throw new Error(errors.message);
          ids.push(...data.products.nodes.map(({ id }) => id));
          after = data.products.pageInfo.endCursor;
        }
        return ids;
      },
    },
  },
};
