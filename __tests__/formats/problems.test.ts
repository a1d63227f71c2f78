import { createSimulator, DocumentError } from 'tapyr-sim';
import { folderWith, packageFiles, yamlDocument } from '../support/package-folder';
import { simulate } from '../support/simulate';

function problemsOf(files) {
  const folder = folderWith(files);
  try {
    createSimulator({ provider: folder });
  } catch (error) {
    expect(error).toBeInstanceOf(DocumentError);
    return error.message.replaceAll(`${folder}/`, '').split('\n');
  }
  return [];
}

test('every problem of a package is reported at once, with file, line and column', () => {
  const provider = `
limits:
  - { name: daily, kind: quota, max: 5, window: { period: day } }
  - { name: pace, kind: rate, rate: 5/s, brust: 2 }
pagination:
  type: page
  page: { pageParam: p }`;
  const simulation = `
inventory:
  sets: [{ name: sites, count: 1 }, { name: devices, parent: site, count: 1 }]
headers: { X-Left: "limit:dayly.remaining" }
routes:
  - path: /a
    pagination: link_header
    response: { file: missing.json }`;
  const template = 'provider: shop\nrequest: { path: /a }\nextract: {}';
  const steps = `
steps:
  - limits: { hourly: { max: 1 } }
  - errors: { routes: [/b/**] }
  - latency: { p50: 2s, p99: 1s }`;

  expect(
    problemsOf({
      ...packageFiles({ provider, simulation }),
      'templates/a.yaml': yamlDocument('JobTemplate', template, 'name: a'),
      'sim/scenarios/s.yaml': yamlDocument('Scenario', steps),
    }).sort(),
  ).toEqual([
    'provider.yaml:7:44: spec.limits[1].brust: unknown field (did you mean "burst"?)',
    'sim/scenarios/s.yaml:6:25: spec.steps[0].limits.hourly: there is no limit "hourly" (known: daily, pace)',
    'sim/scenarios/s.yaml:7:26: spec.steps[1].errors.routes[0]: "/b/**" matches no route (known: /a)',
    'sim/scenarios/s.yaml:8:32: spec.steps[2].latency.p99: 1s is below the p50 of 2s; swap or raise it',
    'sim/sim.yaml:10:19: spec.routes[0].pagination: is link_header, but the job template "a" pages this route by page',
    'sim/sim.yaml:11:25: spec.routes[0].response.file: there is no fixture "missing.json" under sim',
    'sim/sim.yaml:6:64: spec.inventory.sets[1].parent: "site" is not declared above it (did you mean "sites"?)',
    'sim/sim.yaml:7:22: spec.headers.X-Left: there is no limit "dayly" (did you mean "daily"?)',
  ]);
});

const limit = (fields) => ({ provider: `limits: [{ name: a, ${fields} }]` });
const route = (fields) => ({ simulation: `routes: [{ ${fields} }]` });
const aliases = [...'abcdefg'].map((name, index) => {
  const element = index === 0 ? 'x' : `*${'abcdefg'[index - 1]}`;
  return `${name}: &${name} [${Array(9).fill(element)}]`;
});

test.each([
  ['a tab', { provider: 'defaults:\n\ttimeout: 1s' }, 'indented with a tab'],
  ['a no-break space', { provider: 'limits:\u00a0[]\ndefaults: {}' }, 'has a no-break space'],
  [
    'an unquoted number',
    { simulation: 'auth: { accept: { bearer: [123] } }\nroutes: []' },
    'is an unquoted number; put it in quotes',
  ],
  ['a quoted number', limit('kind: concurrency, max: "5"'), 'but is text; remove the quotes'],
  ['a negative number', limit('kind: concurrency, max: -1'), 'must be 0 or more'],
  [
    'the wrong letter case',
    route('method: get, path: /a, response: { body: 1 }'),
    'did you mean "GET"?',
  ],
  ['a field in the wrong case', { provider: 'baseUrl: http://a.test' }, 'did you mean "baseURL"?'],
  [
    'a misspelt choice of fields',
    route('path: /a, response: { flie: a.json }'),
    'did you mean "file"?',
  ],
  ['days', limit('kind: quota, max: 1, window: { rolling: 30d }'), 'write 720h'],
  ['a rate in words', limit('kind: rate, rate: 5/sec'), 'as in 10/s'],
  [
    'an unknown zone',
    limit('kind: quota, max: 1, window: { period: day, timezone: Paris }'),
    'such as Europe/Paris',
  ],
  ['an Express path', route('path: "/a/:id", response: { body: 1 }'), 'written {name}, not :name'],
  [
    'a fixture outside sim/',
    route('path: /a, response: { file: ../provider.yaml }'),
    'leads out of sim/',
  ],
  ['a key written twice', { provider: 'limits: []\nlimits: []' }, 'written twice'],
  ['a huge file', { provider: `# ${'x'.repeat(3e6)}` }, 'size limit of 2 MiB'],
  [
    'deep nesting',
    { provider: `x: ${'['.repeat(20_000)}${']'.repeat(20_000)}` },
    'limit of 64 levels',
  ],
  ['an alias bomb', { provider: aliases.join('\n') }, 'aliases expand past the limit of 1,000'],
  [
    'a huge set',
    { simulation: 'inventory: { sets: [{ name: a, count: 100001 }] }\nroutes: []' },
    'past the limit of 100,000',
  ],
  [
    'a huge inventory',
    {
      simulation:
        'inventory: { sets: [{ name: a, count: 9000 }, { name: b, parent: a, count: 9000 }] }\nroutes: []',
    },
    'past the limit of 5,000,000',
  ],
])('%s gets one message that names the cause', (_, specs, message) => {
  expect(problemsOf(packageFiles(specs))).toEqual([expect.stringContaining(message)]);
});

test('a file that is not UTF-8 is told so', () => {
  const files = packageFiles();
  const saved = Buffer.from(`\ufeff${files['provider.yaml']}`, 'utf16le');
  expect(problemsOf({ ...files, 'provider.yaml': saved })).toEqual([
    'provider.yaml: this is not UTF-8 text; save it as UTF-8',
  ]);
});

test.each([
  ['a BOM', (text) => `\ufeff${text}`],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['trailing blank lines', (text) => `${text}\n\n  \n`],
])('files with %s serve what clean ones do', async (_, save) => {
  const simulation = `
routes:
  - path: /{name}
    response: { template: "{name}" }
  - path: /café
    response: { file: "données.json" }`;
  const files = {
    ...packageFiles({ simulation }),
    'sim/données.json': '{\n"city": "Łódź"\n}',
    'sim/a.tmpl': '{{- /* a\nnote */ -}}\n{"city": {{ json `Łódź` }}\n}',
    'sim/a.njk': '{% set city = "Łódź" %}\n{"city": {{ city | json }}\n}',
  };
  const saved = Object.entries(files).map(([path, text]) => [path, save(text)]);
  const sim = createSimulator({ provider: folderWith(Object.fromEntries(saved)) });
  for (const path of ['café', 'a.tmpl', 'a.njk']) {
    expect(await (await sim.fetch(`${sim.baseUrl}/${path}`)).text()).toBe('{"city":"Łódź"}');
  }
});

test.each([
  [{ provider: 'meraki' }, 'no provider "meraki" (did you mean "meraki-dashboard"?)'],
  [{ provider: './nowhere' }, '"./nowhere" is not a provider package: it is not a folder'],
  [{ provider: 'example-sim', senario: 'x' }, 'no option "senario" (did you mean "scenario"?)'],
  [{ provider: 'example-sim', clock: Date.now }, 'clock: must be a clock'],
  [{ provider: 'example-sim', baseUrl: 'api.test' }, 'baseUrl: must be a whole URL'],
  [{ provider: 'meraki-dashboard', inventory: { device: 1 } }, 'did you mean "devices"?'],
  [
    { provider: 'example-sim', scenario: { steps: [{ at: 5, outage: true }] } },
    'add a unit, as in 5s',
  ],
])('the options %j are refused', (options, message) => {
  expect(() => createSimulator(options)).toThrow(message);
});

test('documents passed as objects are checked like files', () => {
  expect(() => simulate({ simulation: { routes: [{ path: 'ping', response: () => 1 }] } })).toThrow(
    'simulation: spec.routes[0].path: must be a path that starts with "/"',
  );
});

test('YAML keeps a 64-bit id exact, and a bare 0 is a duration', async () => {
  const simulation = 'routes: [{ path: /a, response: { body: { id: 9007199254740993 } } }]';
  const scenario = { steps: [{ at: 0, clockSkew: 0 }] };
  const sim = createSimulator({ provider: folderWith(packageFiles({ simulation })), scenario });
  expect(await (await sim.fetch(`${sim.baseUrl}/a`)).text()).toBe('{"id":9007199254740993}');
});
