import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const BIN = inProject('dist/bin.cjs');
export const SHOP = inProject('examples/openapi/shop.yaml');

/** Sweeps a command against the shop. `failed` has the runs that are not ok, in a few words each. */
export function sweepShop(flags, command) {
  const args = [BIN, 'sweep', '--provider', SHOP, '--json', ...flags, '--', ...command];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (stdout === '') throw new Error(stderr);
  const { results } = JSON.parse(stdout);
  const failed = results
    .filter(({ ok }) => !ok)
    .map(({ fault, outcome, findings }) => [fault, outcome, ...findings.map(({ rule }) => rule)]);
  return { status, stderr, results, failed: failed.map((words) => words.join(' ')) };
}
