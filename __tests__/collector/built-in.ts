import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { createCollector } from 'tapyr-sim/collector';

const FOLDER = join(__dirname, '../../providers');

export const PROVIDERS = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

/** A collector for a built-in provider's example config, with the simulator's credentials. */
export function exampleCollector(provider, options) {
  const env = parseEnv(readFileSync(join(FOLDER, provider, 'tests/contract.env'), 'utf8'));
  return createCollector({ config: join(FOLDER, provider, 'examples'), env, ...options });
}
