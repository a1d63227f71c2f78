import fc from 'fast-check';
import { bearer, numbers } from './simulate';
import { logIn, requestToken } from './token-auth';

/** Each gives the pause after so many failures, from a base, the last pause and a random number. */
const BACKOFFS = {
  doubling: ({ grown }) => grown,
  'less a quarter': ({ grown, random }) => grown * (1 - random / 4),
  'equal jitter': ({ grown, random }) => (grown * (1 + random)) / 2,
  'full jitter': ({ grown, random }) => grown * random,
  decorrelated: ({ base, cap, last, random }) => Math.min(cap, base + random * (3 * last - base)),
  '3, 5, 7 s': ({ failures }) => 1000 + 2000 * failures,
};

export const habits = fc.record({
  job: fc.constantFrom('one', 'own', 'crawl', 'peek', 'all at once', 'pool'),
  backoff: fc.constantFrom(...Object.keys(BACKOFFS)),
  base: fc.constantFrom(100, 250, 500, 1000),
  capInBases: fc.constantFrom(8, 16, 64),
  tries: fc.constantFrom(3, 4, 6, 12),
  /** How often it sends a credential, or a renewed one, that is refused. */
  refusals: fc.constantFrom(1, 2),
  pauseBetweenPages: fc.constantFrom(0, 0, 20, 300),
  rounds: fc.constantFrom(1, 1, 3),
  pollEvery: fc.constantFrom(2000, 60_000, 540_000),
});

/** Holds one credential, and lets its users share one request for the next. */
export function createKeeper({ sim, clock, get }, auth) {
  let pending, held, renewAt, refreshToken;

  async function fetchToken() {
    const fields = refreshToken && { grant_type: 'refresh_token', refresh_token: refreshToken };
    const response = await (auth === 'session' ? logIn(sim) : requestToken(sim, fields));
    const body = await response.json();
    if (response.status === 400) refreshToken = undefined;
    if (!response.ok) return response;
    held = body.access_token ?? body.token;
    refreshToken = body.refresh_token;
    renewAt = clock.now() + 900 * (body.expires_in ?? body.expiresIn);
    return response;
  }

  if (auth === 'key' || auth === 'wrong key') return { token: async () => auth.replace(' ', '-') };
  return {
    async token(withRetries) {
      if (held && clock.now() < renewAt) return held;
      pending ??= withRetries(fetchToken).finally(() => (pending = undefined));
      await pending;
      return held;
    },
    forget(token) {
      if (held === token) renewAt = 0;
    },
    async close() {
      if (auth === 'session' && held) await get('/logout', { method: 'POST', ...bearer(held) });
    },
  };
}

/** A client that does nothing wrong. It rejects when it has to give up. */
export async function runCorrectClient({ clock, get }, keeper, habit, { name, paging }) {
  const { base, tries } = habit;
  const cap = base * habit.capInBases;

  async function withRetries(send) {
    for (let failures = 1, last = base; ; failures++) {
      const response = await send().catch((error) => {
        if (error instanceof GaveUp) throw error;
      });
      if (response?.ok) return response;
      if (failures === tries) throw new GaveUp();
      const grown = Math.min(cap, base * 2 ** (failures - 1));
      last = BACKOFFS[habit.backoff]({ base, cap, grown, last, failures, random: Math.random() });
      await clock.sleep(
        Math.ceil(Math.max(last, 1000 * response?.headers.get('retry-after') || 0)),
      );
    }
  }

  async function read(path) {
    let refusals = 0;
    let body;
    const { headers } = await withRetries(async function send() {
      const token = await keeper.token(withRetries);
      const response = await get(path, { ...bearer(token), signal: AbortSignal.timeout(5000) });
      if (response.status === 401) {
        keeper.forget?.(token);
        if (++refusals === habit.refusals) throw new GaveUp();
        if (keeper.forget) return send();
      }
      if (response.status === 400) throw new GaveUp();
      body = await response.json();
      return response;
    });
    return { body, cursor: headers.get('x-next-cursor') };
  }

  async function crawl(mostPages = Infinity) {
    const seen = new Set();
    for (let at; seen.size < mostPages && !seen.has(at);) {
      seen.add(at);
      const { body, cursor } = await read(at ? `/list?at=${at}` : '/list');
      if (paging === 'offset' ? body.length < 10 : !cursor) return;
      at = paging === 'offset' ? (at ?? 0) + body.length : cursor;
      if (habit.pauseBetweenPages) await clock.sleep(habit.pauseBetweenPages);
    }
  }

  async function sideBySide(width) {
    if (paging !== 'offset') return crawl();
    const queue = numbers(6).map((page) => `/list?at=${page * 10}`);
    const work = async () => {
      while (queue.length > 0) await read(queue.shift());
    };
    // When one worker gives up the job has failed, but nothing stops the others.
    const workers = numbers(width).map(work);
    await Promise.allSettled(workers);
    await Promise.all(workers);
  }

  const jobs = {
    one: () => read('/ping'),
    own: () => read(`/ping?for=${name}`),
    crawl,
    peek: () => crawl(2),
    'all at once': () => sideBySide(6),
    pool: () => sideBySide(2),
  };
  for (let round = 1; round <= habit.rounds; round++) {
    await jobs[habit.job]();
    if (round < habit.rounds) await clock.sleep(habit.pollEvery);
  }
}

export class GaveUp extends Error {}
