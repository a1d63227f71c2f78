// Serves one request, so that the bin's code cache is there from its first start in this checkout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

// By its folder, so that the code which reads and checks YAML runs too.
const args = ['dist/bin.cjs', '--provider', './providers/github', '--listen', '0', '--quiet'];
const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
const exited = once(server, 'exit');
try {
  const [banner] = await Promise.race([once(server.stdout, 'data'), exited]);
  const [, url] = / at (http\S+)/.exec(banner);
  await fetch(`${url}/orgs/acme/repos`, { headers: { authorization: 'Bearer sim-api-key' } });
} finally {
  server.kill('SIGINT');
  await exited;
}
