// Each peer serves the fixed body, with its request log turned off.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BuildEnvironment } from '@mockoon/commons';
import { BODY, PATH, pathTo } from '../workload.mjs';

export function mockoon(folder) {
  const environment = BuildEnvironment({ hasDefaultRoute: true, hasContentTypeHeader: true });
  const [route] = environment.routes;
  route.endpoint = PATH.slice(1);
  Object.assign(route.responses[0], { body: BODY, disableTemplating: true });
  const file = join(folder, 'mockoon.json');
  writeFileSync(file, JSON.stringify(environment));

  const cli = pathTo('node_modules/@mockoon/cli/bin/run.js');
  const flags = ['--hostname', '127.0.0.1', '--disable-log-to-file', '--disable-admin-api'];
  return (port) => [process.execPath, cli, 'start', '--data', file, '--port', port, ...flags];
}

export function wireMock(folder) {
  const headers = { 'Content-Type': 'application/json' };
  const stub = { request: { method: 'GET', url: PATH }, response: { body: BODY, headers } };
  mkdirSync(join(folder, 'mappings'));
  writeFileSync(join(folder, 'mappings', 'page.json'), JSON.stringify(stub));

  const build = pathTo('node_modules/wiremock/build');
  const jar = readdirSync(build).find((name) => name.endsWith('.jar'));
  const flags = [
    ...['--root-dir', folder, '--bind-address', '127.0.0.1', '--use-chunked-encoding', 'never'],
    ...['--no-request-journal', '--disable-request-logging'],
  ];
  return (port) => ['java', '-jar', join(build, jar), '--port', port, ...flags];
}
