import { Client, PageIterator } from '@microsoft/microsoft-graph-client';
import { writes } from '../plain/answers.mjs';

function connect({ baseUrl, fetch }) {
  // It has no option for one.
  globalThis.fetch = fetch;
  const { origin, hostname } = new URL(baseUrl);
  return Client.initWithMiddleware({
    baseUrl: origin,
    customHosts: new Set([hostname]),
    authProvider: { getAccessToken: async () => 'sim-api-key' },
  });
}

export default {
  packages: ['@microsoft/microsoft-graph-client'],
  api: {
    provider: 'microsoft-graph',
    baseUrl: 'https://graph.test/v1.0',
    inventory: { messages: 30 },
  },
  jobs: {
    "PageIterator over api('/me/messages')": {
      async run(api) {
        const client = connect(api);
        const ids = [];
        const firstPage = await client.api('/me/messages').top(10).get();
        await new PageIterator(client, firstPage, ({ id }) => ids.push(id) > 0).iterate();
        return ids;
      },
    },
    "api('/me/messages').post()": {
      run: async (api) =>
        (await connect(api).api('/me/messages').post({ subject: 'Hello' })).subject,
      plain: writes({ subject: 'Hello' }),
    },
  },
};
