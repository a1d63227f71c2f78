import { createFakeClock, createSimulator } from 'tapyr-sim';

const API = 'https://github.test';
const START_EPOCH = 1767225600;

function start({ steps = [], ...options } = {}) {
  const clock = createFakeClock();
  const scenario = { steps };
  const sim = createSimulator({ provider: 'github', baseUrl: API, clock, scenario, ...options });
  const send = (path, { headers, ...init } = {}) =>
    sim.fetch(sim.baseUrl + path, {
      ...init,
      headers: { authorization: 'token sim-api-key', ...headers },
    });
  const json = async (path) => (await send(path)).json();
  const post = (path, body) => send(path, { method: 'POST', body: JSON.stringify(body) });
  return { clock, sim, send, json, post };
}

const wire = async (response) => [response.status, await response.text()];
const failure = (status, message) => [
  status,
  `{"message":"${message}","documentation_url":"https://docs.github.com/rest","status":"${status}"}`,
];
const limitHeaders = ({ headers }) =>
  ['resource', 'limit', 'used', 'remaining', 'reset'].map((name) =>
    headers.get(`x-ratelimit-${name}`),
  );

describe('errors', () => {
  it.each(['token', 'Bearer', 'bearer'])('takes the key after "%s"', async (scheme) => {
    const headers = { authorization: `${scheme} sim-api-key` };
    expect((await start().send('/user', { headers })).status).toBe(200);
  });

  it('tells a wrong key from a missing one', async () => {
    const { sim, send } = start();
    const wrong = await send('/user', { headers: { authorization: 'token other' } });
    expect(await wire(wrong)).toEqual(failure(401, 'Bad credentials'));
    const missing = await sim.fetch(`${API}/user`);
    expect(await wire(missing)).toEqual(failure(401, 'Requires authentication'));
  });

  it('answers 404 for whatever does not exist, and for a trailing slash', async () => {
    const { send } = start();
    for (const path of [
      '/orgs/acme/repos/',
      '/orgs/other',
      '/orgs/other/repos',
      '/orgs/other/actions/runners',
      '/repos/other/billing-api',
      '/repos/other/billing-api/actions/runs',
      '/repos/other/billing-api/pulls',
      '/repos/acme/unknown',
      '/repos/acme/unknown/issues',
      '/repos/acme/unknown/actions/runs',
      '/repos/acme/billing-api-1',
      '/repos/acme/billing-api-2',
      '/repos/acme/billing-api/issues/46',
      '/repos/acme/billing-api/issues/first',
      '/repos/acme/billing-api/pulls/1',
    ]) {
      expect([path, ...(await wire(await send(path)))]).toEqual([
        path,
        ...failure(404, 'Not Found'),
      ]);
    }
  });

  it('words an injected error as its own', async () => {
    const { send } = start({ steps: [{ errors: { status: 502 } }] });
    expect(await wire(await send('/user'))).toEqual(failure(502, 'Bad Gateway'));
  });

  it('echoes a new issue, and refuses one without a title', async () => {
    const { post } = start();
    const made = await post('/repos/acme/billing-api/issues', { title: 'Say "héllo"' });
    expect(made.status).toBe(201);
    expect(await made.json()).toMatchObject({ number: 46, title: 'Say "héllo"', body: null });

    const refused = await post('/repos/acme/billing-api/issues', {});
    expect(refused.status).toBe(422);
    expect((await refused.json()).errors).toEqual([
      { resource: 'Issue', field: 'title', code: 'missing_field' },
    ]);
  });
});

describe('limits', () => {
  it('opens the hour at the first request, and states its end as an epoch', async () => {
    const { clock, send } = start();
    await clock.advance('10m');
    const reset = String(START_EPOCH + 600 + 3600);
    expect(limitHeaders(await send('/user'))).toEqual(['core', '5000', '1', '4999', reset]);
  });

  it('refuses a spent core with 403 and no Retry-After, but still serves /rate_limit', async () => {
    const { send, json } = start({ steps: [{ limits: { core: { max: 1 } } }] });
    await send('/user');
    const refused = await send('/user');
    expect(refused.status).toBe(403);
    expect(refused.headers.get('retry-after')).toBeNull();
    expect(refused.headers.get('x-ratelimit-remaining')).toBe('0');
    expect((await refused.json()).message).toBe('API rate limit exceeded for user ID 1001.');

    const core = { limit: 1, used: 1, remaining: 0, reset: START_EPOCH + 3600 };
    expect(await json('/rate_limit')).toMatchObject({ resources: { core }, rate: core });
  });

  it('counts searches apart from core', async () => {
    const { send, json } = start();
    const found = await send('/search/repositories?q=billing+web+org:acme');
    expect(limitHeaders(found)).toEqual(['search', '30', '1', '29', String(START_EPOCH + 60)]);
    expect(await found.json()).toMatchObject({ total_count: 1, items: [{ name: 'billing-web' }] });
    expect((await json('/rate_limit')).resources.core.used).toBe(0);
  });

  it('charges a write five points, and names the wait of a secondary limit', async () => {
    const { post } = start({ steps: [{ limits: { 'secondary-points': { max: 9 } } }] });
    const create = () => post('/repos/acme/billing-api/issues', { title: 'One' });
    expect((await create()).status).toBe(201);

    const refused = await create();
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([403, '60']);
    expect(refused.headers.get('x-ratelimit-remaining')).toBe('4999');
    expect((await refused.json()).message).toMatch(/^You have exceeded a secondary rate limit/);
  });
});

describe('pages', () => {
  it('links to its neighbours by number, with quoted relations and the same per_page', async () => {
    const { send } = start({ inventory: { repositories: 25 } });
    const linkOf = async (page) =>
      (await send(`/orgs/acme/repos?per_page=10&page=${page}`)).headers.get('link');
    const to = (page, rel) => `<${API}/orgs/acme/repos?per_page=10&page=${page}>; rel="${rel}"`;

    expect(await linkOf(1)).toBe(`${to(2, 'next')}, ${to(3, 'last')}`);
    expect(await linkOf(2)).toBe(
      `${to(1, 'prev')}, ${to(3, 'next')}, ${to(3, 'last')}, ${to(1, 'first')}`,
    );
    expect(await linkOf(3)).toBe(`${to(2, 'prev')}, ${to(1, 'first')}`);
    expect((await send('/orgs/acme/actions/runners')).headers.get('link')).toBeNull();
  });

  it('holds 30 items by default and 100 at most', async () => {
    const { json } = start();
    expect(await json('/orgs/acme/repos')).toHaveLength(30);
    expect(await json('/orgs/acme/repos?per_page=500')).toHaveLength(100);
  });

  it('counts the whole list in total_count', async () => {
    const body = await start().json('/repos/acme/billing-api/actions/runs?per_page=2');
    expect(Object.keys(body)).toEqual(['total_count', 'workflow_runs']);
    expect(body.total_count).toBe(12);
    expect(body.workflow_runs.map((run) => run.run_number)).toEqual([12, 11]);
  });

  it('filters runs by their conclusion, and refuses an unknown state of issues', async () => {
    const { send, json } = start();
    const path = '/repos/acme/billing-api';
    const all = (await json(`${path}/actions/runs`)).workflow_runs;
    const good = all.filter(({ conclusion }) => conclusion === 'success');
    expect(good.length).toBeLessThan(all.length);
    expect(await json(`${path}/actions/runs?status=success`)).toEqual({
      total_count: good.length,
      workflow_runs: good,
    });
    expect((await send(`${path}/issues?state=done`)).status).toBe(422);
  });
});

describe('data', () => {
  it('has as many repositories as the organization says, each with a name of its own', async () => {
    const { json } = start({ inventory: { repositories: 260 } });
    const pages = [1, 2, 3].map((page) => json(`/orgs/acme/repos?per_page=100&page=${page}`));
    const repos = (await Promise.all(pages)).flat();
    expect(new Set(repos.map(({ name }) => name)).size).toBe(260);

    const organization = await json('/orgs/acme');
    expect(organization.public_repos).toBe(repos.filter((repo) => !repo.private).length);
    expect(organization.total_private_repos).toBe(repos.filter((repo) => repo.private).length);

    const created = repos.map((repo) => repo.created_at);
    expect(created).toEqual(created.toSorted().toReversed());
  });

  it('serves a repository at its own url, also under a base path and in a large set', async () => {
    const baseUrl = 'https://git.test/api/v3';
    const { json } = start({ baseUrl, inventory: { repositories: 5000 } });
    for (const repo of await json('/orgs/acme/repos?per_page=3')) {
      expect(repo.url).toBe(`${baseUrl}/repos/${repo.full_name}`);
      expect(await json(`/repos/${repo.full_name}`)).toEqual(repo);
    }
  });

  it('lists pull requests among the issues, and only open ones by default', async () => {
    const { json } = start();
    const path = '/repos/acme/auth-web';
    const issuesIn = (state) => json(`${path}/issues?per_page=100&state=${state}`);
    const [open, closed, all] = await Promise.all(['', 'closed', 'all'].map(issuesIn));
    expect(open).toHaveLength((await json(path)).open_issues_count);
    expect([...open, ...closed]).toEqual(all);
    expect(await json(`${path}/issues/${all[0].number}`)).toEqual(all[0]);

    const pulls = await json(`${path}/pulls?state=all`);
    const summary = ({ number, title, state, closed_at }) => [number, title, state, closed_at];
    expect(pulls).toHaveLength(15);
    expect(pulls.map(summary)).toEqual(all.filter((issue) => issue.pull_request).map(summary));
    expect(await json(`${path}/pulls/${pulls[0].number}`)).toEqual(pulls[0]);
    expect(pulls[0].head.sha).toMatch(/^[0-9a-f]{40}$/);
  });
});

describe('search', () => {
  it('counts every result, links to the first 1,000, and refuses a page past them', async () => {
    const { send } = start({ inventory: { repositories: 1200 } });
    const page = (number) => send(`/search/repositories?q=org:acme&per_page=2&page=${number}`);
    expect((await page(1)).headers.get('link')).toMatch(/page=500>; rel="last"/);

    const last = await page(500);
    expect(last.headers.get('link')).not.toMatch('next');
    expect((await last.json()).total_count).toBe(1200);
    expect(await wire(await page(501))).toEqual(
      failure(422, 'Only the first 1000 search results are available'),
    );
  });
});

describe('writes', () => {
  const REPO = '/repos/acme/billing-api';
  const namesOf = (labels) => labels.map(({ name }) => name);

  function startWriting() {
    const { send, ...rest } = start();
    const write = (method, path, body = undefined) =>
      send(REPO + path, { method, body: JSON.stringify(body) });
    const written = async (method, path, body = undefined) =>
      (await write(method, path, body)).json();
    return { ...rest, write, written, read: (path) => written('GET', path) };
  }

  it('keeps new issues, each with its own number, id and Location, until a reset', async () => {
    const { sim, write, written, read } = startWriting();
    const seeded = await read('/issues?state=all&per_page=100');
    const made = await write('POST', '/issues', {
      title: 'A',
      labels: ['bug'],
      assignees: ['acme-dev-2'],
    });
    const [first, second] = [await made.json(), await written('POST', '/issues', { title: 'A' })];

    expect(made.headers.get('location')).toBe(`${API}${REPO}/issues/46`);
    expect(first).toMatchObject({ labels: [{ id: 501 }], assignee: { login: 'acme-dev-2' } });
    expect([second.number, second.id === first.id]).toEqual([47, false]);
    expect(await read('/issues/46')).toEqual(first);
    expect(await read('/issues?state=all&per_page=100')).toEqual([second, first, ...seeded]);
    sim.reset();
    expect((await write('GET', '/issues/46')).status).toBe(404);
  });

  it('closes and reopens an issue, and changes nothing else in it', async () => {
    const { clock, written, read } = startWriting();
    const before = await read('/issues/44');
    await clock.advance('1h');
    const at = '2026-01-01T01:00:00Z';
    const closed = {
      ...before,
      state: 'closed',
      state_reason: 'completed',
      closed_at: at,
      updated_at: at,
    };
    expect(await written('PATCH', '/issues/44', { state: 'closed' })).toEqual(closed);
    expect((await read('/issues')).map(({ number }) => number)).not.toContain(44);
    expect((await read('/issues?state=closed'))[0]).toEqual(closed);

    expect(await written('PATCH', '/issues/44', { state: 'open', body: null })).toMatchObject({
      state_reason: 'reopened',
      closed_at: null,
      body: null,
    });
  });

  it('has as many comments as an issue says, through every write', async () => {
    const { write, written, read } = startWriting();
    const { number, comments } = (await read('/issues')).find((issue) => issue.comments > 1);
    const seeded = await read(`/issues/${number}/comments`);
    expect(seeded).toHaveLength(comments);

    const made = await write('POST', `/issues/${number}/comments`, { body: 'Seen' });
    const { id, url } = await made.json();
    expect([made.status, made.headers.get('location')]).toEqual([201, url]);
    expect((await read(`/issues/${number}`)).comments).toBe(comments + 1);

    const edited = await written('PATCH', `/issues/comments/${id}`, { body: 'Fixed' });
    expect(edited).toMatchObject({ id, body: 'Fixed' });
    expect((await write('DELETE', `/issues/comments/${seeded[0].id}`)).status).toBe(204);
    expect((await write('GET', `/issues/comments/${seeded[0].id}`)).status).toBe(404);
    expect(await read(`/issues/${number}/comments`)).toEqual([...seeded.slice(1), edited]);
    expect((await read(`/issues/${number}`)).comments).toBe(comments);
  });

  it('comments on a new issue, and labels it', async () => {
    const { write, written, read } = startWriting();
    await write('POST', '/issues', { title: 'A', labels: ['bug'] });
    const comment = await written('POST', '/issues/46/comments', { body: 'First' });
    expect(await read(`/issues/comments/${comment.id}`)).toEqual(comment);

    const labels = '/issues/46/labels';
    expect(namesOf(await written('POST', labels, { labels: ['bug', 'à voir'] }))).toEqual([
      'bug',
      'à voir',
    ]);
    expect(namesOf(await written('DELETE', `${labels}/bug`))).toEqual(['à voir']);
    expect(namesOf(await written('PUT', labels, [{ name: 'a' }]))).toEqual(['a']);
    expect((await read('/issues/46')).labels).toEqual(await read(labels));
    expect((await write('DELETE', labels)).status).toBe(204);
    expect(await read('/issues/46')).toMatchObject({ title: 'A', labels: [], comments: 1 });
  });

  it('keeps the labels of a repository', async () => {
    const { write, written, read } = startWriting();
    const label = await written('POST', '/labels', { name: 'help wanted', color: '00ff00' });
    await write('PATCH', '/labels/help%20wanted', { description: 'Easy' });
    await write('DELETE', '/labels/bug');
    expect(await read('/labels')).toMatchObject([
      { name: 'enhancement' },
      { ...label, description: 'Easy' },
    ]);
  });

  it.each([
    [422, 'POST', '/issues', { title: 'A', labels: 'bug' }],
    [422, 'POST', '/issues', { title: 'A', labels: [null] }],
    [422, 'PATCH', '/issues/1', { state: 'done' }],
    [400, 'PATCH', '/issues/1', 'closed'],
    [404, 'PATCH', '/issues/46', { state: 'closed' }],
    [404, 'POST', '/issues/46/comments', { body: 'A' }],
    [422, 'POST', '/issues/1/comments', {}],
    [404, 'PATCH', '/issues/comments/first', { body: 'A' }],
    [422, 'POST', '/issues/1/labels', {}],
    [404, 'DELETE', '/issues/1/labels/lost', undefined],
    [404, 'DELETE', '/issues/46/labels/bug', undefined],
    [422, 'POST', '/labels', { name: 'bug' }],
    [422, 'POST', '/labels', { name: 'a', color: 'red' }],
    [422, 'PATCH', '/labels/bug', { new_name: 'fault' }],
  ])('answers %i to %s %s with %j', async (status, method, path, body) => {
    expect((await startWriting().write(method, path, body)).status).toBe(status);
  });
});
