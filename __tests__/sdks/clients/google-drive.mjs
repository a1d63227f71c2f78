import { drive } from '@googleapis/drive';

const connect = ({ baseUrl, fetch }) =>
  drive({
    version: 'v3',
    rootUrl: baseUrl,
    fetchImplementation: fetch,
    headers: { authorization: 'Bearer sim-api-key' },
  });

export default {
  packages: ['@googleapis/drive', 'gaxios'],
  settings:
    'It is given a `fetchImplementation` in place of node-fetch. It has no pager, so the job follows `nextPageToken`, and throws if one comes back.',
  api: {
    provider: 'google-drive',
    baseUrl: 'https://drive.test/drive/v3',
    inventory: { files: 30 },
  },
  jobs: {
    'files.list() in a loop': {
      async run(api) {
        const { files } = connect(api);
        const ids = [];
        let pageToken;
        do {
          const { data } = await files.list({ pageSize: 10, pageToken });
          ids.push(...data.files.map(({ id }) => id));
          if (pageToken && data.nextPageToken === pageToken) throw new Error('the token came back');
          pageToken = data.nextPageToken;
        } while (pageToken);
        return ids;
      },
    },
    'files.create()': {
      run: async (api) =>
        (await connect(api).files.create({ requestBody: { name: 'Hello' } })).data.name,
    },
  },
};
