import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { startServing } from '../support/command-line';
import { folderWith, packageFiles } from '../support/package-folder';

const ANY_PORT = ['--listen', '127.0.0.1:0'];
const PACED = folderWith(
  packageFiles({ provider: 'limits: [{ name: pace, kind: rate, rate: 1/h }]' }),
);

/** On a connection of its own, as curl and urllib send it. */
const statusOf = (url) =>
  new Promise((resolve) =>
    get(url, { agent: false }, (answer) =>
      answer.resume().on('end', () => resolve(answer.statusCode)),
    ),
  );

test.each([
  [2, [], 0, /No findings/],
  [3, [], 1, /early-retry/],
  [3, ['--time-scale', '60'], 1, /early-retry[^]*judged on the clock that runs 60 times as fast/],
])(
  '--fail-on-findings after %i requests with %j exits %i',
  async (requests, flags, code, summary) => {
    const { url, stop } = await startServing(
      '--provider',
      PACED,
      ...ANY_PORT,
      '--fail-on-findings',
      ...flags,
    );
    for (let sent = 0; sent < requests; sent++) await statusOf(`${url}/ping`);

    expect(await stop()).toMatchObject({ code, stdout: expect.stringMatching(summary) });
  },
);

test('--backend puts the limits in front of a server, and --cors opens it to a page', async () => {
  const backend = createServer((request, response) => response.end(`own ${request.url}`));
  await once(backend.listen(0, '127.0.0.1'), 'listening');
  const origin = 'https://app.example.test';
  try {
    const { url } = await startServing(
      ...['--provider', PACED, ...ANY_PORT, '--cors', origin],
      ...['--backend', `http://127.0.0.1:${backend.address().port}`],
    );
    const response = await fetch(`${url}/mine?a=1`, { headers: { origin } });

    expect(await response.text()).toBe('own /mine?a=1');
    expect(response.headers.get('access-control-allow-origin')).toBe(origin);
    expect(await statusOf(`${url}/mine`)).toBe(429);
  } finally {
    backend.close().closeAllConnections();
  }
});
