// Polls a simulated Meraki Dashboard through MSW for one bad day. Pass a file name for the report.
import { writeFileSync } from 'node:fs';
import { setupServer } from 'msw/node';
import { createFakeClock, createSimulator } from 'tapyr-sim';

const POLL_MS = 5 * 60_000;
const DAY_MS = 24 * 3_600_000;

const clock = createFakeClock();
const sim = createSimulator({
  provider: 'meraki-dashboard',
  scenario: 'bad-day',
  baseUrl: 'https://meraki.test/api/v1',
  clock,
});

// The client under test knows nothing of the simulator: it uses the global fetch and timers.
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function getWithRetries(url) {
  for (let attempt = 0; ; attempt++) {
    const init = { headers: { authorization: 'Bearer sim-api-key' } };
    const response = await fetch(url, init).catch(() => undefined);
    if (response?.ok) return response;
    if (attempt === 3) throw new Error(`gave up on ${url}`);
    // Its mistake: it backs off on a schedule of its own, and never reads Retry-After.
    await sleep(400 * 2 ** attempt);
  }
}

async function list(path) {
  const items = [];
  for (let url = sim.baseUrl + path; url;) {
    const response = await getWithRetries(url);
    items.push(...(await response.json()));
    url = /<([^>]+)>; rel=next/.exec(response.headers.get('link'))?.[1];
  }
  return items;
}

async function poll() {
  const devices = [];
  for (const { id } of await list('/organizations')) {
    devices.push(...(await list(`/organizations/${id}/devices/availabilities?perPage=50`)));
  }
  return `${devices.filter(({ status }) => status === 'online').length}/${devices.length}`;
}

async function pollForADay() {
  const polls = [];
  for (const start = Date.now(); polls.length * POLL_MS < DAY_MS;) {
    await sleep(start + polls.length * POLL_MS - Date.now());
    polls.push({ hour: new Date().getUTCHours(), online: await poll().catch(() => undefined) });
  }
  return polls;
}

const server = setupServer(...sim.handlers);
server.listen({ onUnhandledRequest: 'error', onUnhandledFrame: 'error' });
const startedAt = performance.now();
const polls = await clock.run(pollForADay);
const seconds = (performance.now() - startedAt) / 1000;
server.close();

function printRow(...cells) {
  console.log(
    cells
      .map((cell) => String(cell).padEnd(9))
      .join('')
      .trimEnd(),
  );
}

const journal = sim.journal();
printRow('hour', 'requests', '429', '5xx', 'dropped', 'gave up', 'online', 'scenario steps');
for (let hour = 0; hour < 24; hour++) {
  const requests = journal.filter(({ time }) => new Date(time).getUTCHours() === hour);
  const rounds = polls.filter((round) => round.hour === hour);
  const count = (outcome) => requests.filter((entry) => entry.outcome === outcome).length || '.';
  printRow(
    `${String(hour).padStart(2, '0')}:00`,
    requests.length,
    ...['rate_limited', 'injected_error', 'dropped'].map(count),
    rounds.filter(({ online }) => !online).length || '.',
    rounds.at(-1).online ?? '?',
    [...new Set(requests.flatMap(({ steps }) => steps))].join(', '),
  );
}

console.log(`\n${journal.length} requests over 24 simulated hours, in ${seconds.toFixed(1)} s.\n`);
for (const { rule, message } of sim.findings()) console.log(`${rule}: ${message}`);
if (process.argv[2]) writeFileSync(process.argv[2], sim.report());
