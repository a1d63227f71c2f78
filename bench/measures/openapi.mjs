// From the start of the process to the first answer from GitHub's document: 13 MB, 1,234 operations.
import { readFileSync } from 'node:fs';
import { compare, interleave } from '../rounds.mjs';
import { launch, ours } from '../servers/launch.mjs';
import { pathTo } from '../workload.mjs';

const DOCUMENT = pathTo('node_modules/@octokit/openapi/generated/api.github.com.json');
const PRISM = pathTo('node_modules/@stoplight/prism-cli/dist/index.js');
const PATH = '/repos/acme/widgets/issues';

const SERVERS = {
  'tapyr-sim': ours(DOCUMENT),
  Prism: (port) => [process.execPath, PRISM, 'mock', DOCUMENT, '--port', port, '--no-multiprocess'],
  Scalar: (port) => [process.execPath, pathTo('servers/scalar.mjs'), port, DOCUMENT],
};

const isLinux = process.platform === 'linux';

function peakMegabytes(pid) {
  return /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
}

// One start gives both figures, since a peer's takes a quarter of a minute.
const contenders = Object.entries(SERVERS).map(([name, command]) => [
  name,
  async () => {
    const { pid, startMs, stop } = await launch(command, PATH);
    const megabytes = isLinux && peakMegabytes(pid);
    await stop();
    return { startMs, megabytes };
  },
]);
const results = await interleave(3, Object.fromEntries(contenders), { warmUpRounds: 0 });

const named = (what, row) => ({ ...row, measure: `GitHub's document, ${what}: ${row.measure}` });
const rows = ['Prism', 'Scalar'].flatMap((peer) => [
  named('first answer', compare(results.of('startMs'), peer, 'tapyr-sim', 'ms', { atLeast: 10 })),
  isLinux
    ? named(
        'peak memory',
        compare(results.of('megabytes'), 'tapyr-sim', peer, 'MB', { atMost: 0.5 }),
      )
    : { measure: `Peak memory beside ${peer}`, figures: 'not run: needs Linux' },
]);
console.log(JSON.stringify(rows));
