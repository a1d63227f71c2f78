import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express from 'express';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A copy of examples/browser outside the checkout, with the packed tarball installed and the page built. */
export function installExample() {
  const folder = mkdtempSync(join(tmpdir(), 'tapyr-sim-browser-'));
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  cpSync(join(ROOT, 'examples/browser'), folder, { recursive: true });
  const packed = npm(ROOT, 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder);
  const tarball = packed.trim().split('\n').at(-1);
  npm(folder, 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`);
  npm(folder, 'run', 'build');
  return { folder, remove: () => rmSync(folder, { recursive: true }) };
}

/** Serves the built page, and beside it a small API to stand behind a simulator. */
export async function serve(folder) {
  const app = express()
    .use(express.static(join(folder, 'dist')))
    .get('/real/me', (_, response) => response.json({ id: 7 }))
    .get('/real/moved', (_, response) => response.redirect('/real/me'));
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
