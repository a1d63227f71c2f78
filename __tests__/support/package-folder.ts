import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const made = [];
afterAll(() => made.forEach((folder) => rmSync(folder, { recursive: true })));

/** Writes files to a new folder, whose name has a space and an accent as users' folders do. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'mon café '));
  made.push(folder);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** The spec starts on line 5. */
export function yamlDocument(kind, spec, metadata = 'name: shop') {
  const body = spec.replace(/^\n/, '').replace(/^(?=.)/gm, '  ');
  return `apiVersion: tapyr/v1alpha1\nkind: ${kind}\nmetadata: { ${metadata} }\nspec:\n${body}\n`;
}

export function packageFiles({ provider = 'limits: []', simulation, name = 'shop' } = {}) {
  const routes = 'routes: [{ path: /ping, response: { body: { ok: true } } }]';
  return {
    'provider.yaml': yamlDocument('Provider', provider, `name: ${name}, version: 1.0.0`),
    'sim/sim.yaml': yamlDocument('Simulation', simulation ?? routes),
  };
}
