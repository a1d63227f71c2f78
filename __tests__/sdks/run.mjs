// Sweeps every client, confirms each wrong result on a plain server, and checks docs/sdks.md against
// what was seen. With --update, it writes the page.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createPatch } from 'diff';
import { format, resolveConfig } from 'prettier';
import { pageOf } from './page.mjs';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const PAGE = pathOf('../../docs/sdks.md');

/** Each client has processes of its own, since some replace the global fetch. Gives what the script sends. */
async function runScript(script, name, ...args) {
  const child = fork(pathOf(script), [name, ...args]);
  let message;
  child.on('message', (sent) => (message = sent));
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`${script} failed for ${name}`);
  return message;
}

async function examine(name) {
  const client = await runScript('sweep-client.mjs', name);
  const wrong = client.runs.filter(({ harm }) => harm);
  if (wrong.length > 0) await runScript('plain/confirm.mjs', name, JSON.stringify(wrong));
  console.log(`${name}: ${client.runs.length} runs, ${wrong.length} wrong results confirmed`);
  return client;
}

const names = readdirSync(pathOf('clients'))
  .map((file) => basename(file, '.mjs'))
  .sort();
const waiting = names.entries();
const clients = [];
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const [index, name] of waiting) clients[index] = await examine(name);
  }),
);

const page = await format(pageOf(clients), { ...(await resolveConfig(PAGE)), filepath: PAGE });
if (process.argv.includes('--update')) writeFileSync(PAGE, page);

const saved = readFileSync(PAGE, 'utf8').replaceAll('\r\n', '\n');
if (saved !== page) {
  console.error(createPatch('docs/sdks.md', saved, page, 'saved', 'seen', { context: 0 }));
  console.error('docs/sdks.md is stale. Run: npm run update --prefix __tests__/sdks');
  process.exitCode = 1;
}
