import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { runCommand, startServing } from '../support/command-line';
import { folderWith, packageFiles } from '../support/package-folder';
import { bearer } from '../support/simulate';

test('provider init writes a package that runs, is listed and passes the lint', async () => {
  const parent = folderWith();
  const folder = `${parent}/my-api`;
  expect((await runCommand('provider', 'init', folder)).code).toBe(0);

  const { baseUrls } = await startServing('--provider', folder, '--listen', '0');
  const page = await (await fetch(`${baseUrls[0]}/widgets`, bearer('sim-api-key'))).json();
  expect([page.data.length, page.total]).toEqual([10, 25]);
  expect((await runCommand('provider', 'list', '--provider-path', parent)).stdout).toMatch(
    /^microsoft-graph .*\nmy-api +0.1.0 +bearer +default, quota-tight, bad-day$/m,
  );
  expect(await runCommand('provider', 'lint', folder)).toMatchObject({ code: 0, stderr: '' });
});

test('provider lint passes a package that is only a simulator', async () => {
  expect(await runCommand('provider', 'lint', folderWith(packageFiles()))).toMatchObject({
    code: 0,
    stdout: 'shop: ok. Job templates: 0. Dashboards: 0. No contract test.\n',
  });
});

test('provider init overwrites nothing', async () => {
  const folder = folderWith({ 'notes.txt': 'mine' });
  const { code, stderr } = await runCommand('provider', 'init', folder);
  expect([code, stderr, readdirSync(folder)]).toEqual([
    1,
    expect.stringContaining('is not empty'),
    ['notes.txt'],
  ]);
});

test('schema prints JSON Schemas that an editor can check documents with', async () => {
  const schemas = JSON.parse((await runCommand('schema')).stdout);
  const isProvider = new Ajv({ allowUnionTypes: true }).compile(schemas.Provider);
  const document = parse(readFileSync('providers/github/provider.yaml', 'utf8'));
  expect([isProvider(document), isProvider({ ...document, spec: { limit: [] } })]).toEqual([
    true,
    false,
  ]);
  expect(JSON.parse((await runCommand('schema', 'scenario')).stdout)).toEqual(schemas.Scenario);
});
