import { Client, collectPaginatedAPI } from '@notionhq/client';

const DATA_SOURCE = 'd5000000-0000-4000-8000-000000000001';

const connect = ({ baseUrl, fetch }) =>
  new Client({ auth: 'sim-api-key', baseUrl: new URL(baseUrl).origin, fetch, logger() {} });

export default {
  packages: ['@notionhq/client'],
  api: {
    provider: 'notion',
    baseUrl: 'https://notion.test/v1',
    inventory: { users: 30, pages: 3 },
  },
  jobs: {
    'collectPaginatedAPI(users.list)': {
      run: async (api) =>
        (await collectPaginatedAPI(connect(api).users.list, { page_size: 10 })).map(({ id }) => id),
    },
    'pages.create()': {
      run: async (api) =>
        (
          await connect(api).pages.create({
            parent: { data_source_id: DATA_SOURCE },
            properties: {},
          })
        ).object,
    },
  },
};
