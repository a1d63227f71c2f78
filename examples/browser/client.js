// The code under test. It knows nothing of the simulator.
const MOST_ATTEMPTS = 6;
const TIMEOUT_MS = 10_000;

export async function* orderPages({ baseUrl, ...options }) {
  let url = `${baseUrl}/orders?limit=3`;
  while (url) {
    const response = await getWithRetries(url, options);
    yield await response.json();
    url = /<([^>]+)>; rel="next"/.exec(response.headers.get('link'))?.[1];
  }
}

async function getWithRetries(url, { fetch, careless, onWait }) {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const { ok, status, headers } = response;
    if (ok) return response;
    if (attempt === MOST_ATTEMPTS || (status !== 429 && status < 500)) {
      throw new Error(`the API answered ${status}`);
    }

    const asked = careless ? 0 : Number(headers.get('retry-after'));
    const seconds = asked || 2 ** attempt / 4;
    onWait(status, seconds);
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}
