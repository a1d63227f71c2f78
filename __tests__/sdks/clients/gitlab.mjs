import { Gitlab } from '@gitbeaker/rest';
import { linkedPages, writes } from '../plain/answers.mjs';

function connect({ baseUrl, fetch }) {
  // It has no option for one.
  globalThis.fetch = fetch;
  return new Gitlab({ host: new URL(baseUrl).origin, token: 'sim-api-key' });
}

export default {
  packages: ['@gitbeaker/rest'],
  api: {
    provider: 'gitlab',
    baseUrl: 'https://gitlab.test/api/v4',
    inventory: { projects: 30, issues: 1 },
  },
  jobs: {
    'Projects.all()': {
      run: async (api) => (await connect(api).Projects.all({ perPage: 10 })).map(({ id }) => id),
      plain: linkedPages,
    },
    'Issues.create()': {
      run: async (api) => (await connect(api).Issues.create(1, 'Hello')).title,
      plain: writes({ title: 'Hello' }),
    },
  },
};
