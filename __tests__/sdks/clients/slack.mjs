import { LogLevel, WebClient } from '@slack/web-api';
import { writes } from '../plain/answers.mjs';

const connect = ({ baseUrl, fetch }) =>
  new WebClient('sim-api-key', { slackApiUrl: baseUrl, fetch, logLevel: LogLevel.ERROR });

export default {
  packages: ['@slack/web-api'],
  api: { provider: 'slack', baseUrl: 'https://slack.test/api', inventory: { channels: 30 } },
  jobs: {
    "paginate('conversations.list')": {
      async run(api) {
        const ids = [];
        for await (const { channels } of connect(api).paginate('conversations.list', {
          limit: 10,
        })) {
          ids.push(...channels.map(({ id }) => id));
        }
        return ids;
      },
    },
    'chat.postMessage()': {
      run: async (api) =>
        (await connect(api).chat.postMessage({ channel: 'general', text: 'Hello' })).message.text,
      plain: writes({ ok: true, message: { text: 'Hello' } }),
    },
  },
};
