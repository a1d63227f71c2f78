// Turns the types in lib/formats/kinds into JSON Schemas, and those into ajv's standalone
// validators. Compiling them here saves every user's process 140 ms at start.
import { mkdirSync, writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { transformSync } from 'esbuild';
import { createGenerator } from 'ts-json-schema-generator';

const PUBLISHED = {
  Provider: 'ProviderDocument',
  Simulation: 'SimulationDocument',
  Scenario: 'ScenarioDocument',
  JobTemplate: 'JobTemplateDocument',
  Job: 'JobDocument',
  Account: 'AccountDocument',
  ShortForm: 'ShortForm',
  Anonymize: 'AnonymizeRules',
  Identities: 'IdentitiesFile',
};
const INTERNAL = { ScenarioSpec: 'ScenarioSpec', Recording: 'RecordingIndex' };

const generator = createGenerator({
  path: 'lib/formats/kinds/*.ts',
  tsconfig: 'scripts/tsconfig.schemas.json',
  skipTypeCheck: true,
  functions: 'comment',
});

/** A function cannot be written in YAML, and JSON Schema has no word for one. Checks see to these. */
function withoutFunctions(schema) {
  const { definitions } = schema;
  if (definitions.Route)
    definitions.Route.properties.response = { $ref: '#/definitions/RouteResponse' };
  if (definitions.RouteResponse)
    definitions.RouteResponse.properties.compute = { description: 'Not available in YAML.' };
  if (definitions.ShortResponse) definitions.ShortResponse = { description: 'The body.' };
  for (const limit of [definitions.Limit, definitions.ShortLimit].filter(Boolean)) {
    for (const field of ['cost', 'finalCost']) delete limit.properties[field].anyOf;
  }
  for (const name of ['ResponseFunction', 'CostFunction', 'FinalCostFunction'])
    delete definitions[name];
  return schema;
}

const schemaOf = (type) => withoutFunctions(generator.createSchema(type));
const withoutProse = (key, value) =>
  key === 'description' && typeof value === 'string' ? undefined : value;

mkdirSync('.build/schemas', { recursive: true });
for (const [kind, type] of Object.entries(PUBLISHED)) {
  writeFileSync(`.build/schemas/${kind}.json`, `${JSON.stringify(schemaOf(type), null, 2)}\n`);
}

// One set of definitions, so that the kinds share the code for what they have in common.
const roots = Object.entries({ ...PUBLISHED, ...INTERNAL });
const definitions = Object.assign({}, ...roots.map(([, type]) => schemaOf(type).definitions));
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  messages: false,
  allowUnionTypes: true,
  inlineRefs: false,
  code: { source: true },
});
ajv.addSchema({ $id: 'kinds', definitions: JSON.parse(JSON.stringify(definitions, withoutProse)) });
const exported = Object.fromEntries(
  roots.map(([kind, type]) => [kind, `kinds#/definitions/${type}`]),
);
const { code } = transformSync(standaloneCode(ajv, exported), { minify: true, format: 'cjs' });
writeFileSync('lib/formats/generated/validators.js', code);
