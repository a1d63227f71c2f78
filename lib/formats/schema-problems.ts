import type { ErrorObject } from 'ajv';
import { formatCount } from '../base/bounds';
import { isRecord } from '../base/json/json';
import { suggest } from '../base/text/suggest';
import { parseDuration } from '../base/time/duration';
import { parseRate } from '../base/time/rate';
import type { Validator } from './generated/validators';
import type { Located, Place } from './place';

interface SchemaNode {
  title?: string;
  properties?: Record<string, unknown>;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
};

/** What each titled text in the schemas must be. The value is not quoted: it may be a secret. */
const TEXT_FORMS: Record<string, string> = {
  name: 'lower-case letters, digits and hyphens, at most 63',
  identifier: 'letters, digits and underscores, not starting with a digit',
  path: 'a path that starts with "/", without spaces or a query',
  quota: 'a count and a window, such as 5000/day or 900/15m',
  version: 'a semantic version, such as "1.0.0"',
  scope:
    'instance, provider, account, target, credential, endpoint, var:<name>, header:<name> or body:<field>',
  'time of day': 'a time of day, such as "07:30"',
  'header name': 'a token without spaces or colons',
  'header value': 'one line of Latin-1 text, as HTTP headers are',
  'body path': 'a dotted path with [*] for every element, such as data[*].name',
  'recorded file': 'a file of this recording, such as devices/1.json',
  'metric name': 'letters, digits, underscores and colons, not starting with a digit',
};

const PARSERS: Record<string, (text: string) => number> = {
  duration: parseDuration,
  'signed duration': parseDuration,
  rate: parseRate,
};

/** Validates a value, and reports ajv's errors in words that name the cause and the way out. */
export function validate<T>(validator: Validator, { value, place }: Located<unknown>): Located<T> {
  validator(value);
  const errors = (validator.errors ?? []).filter((error) => !acceptZeroDuration(error, value));
  const rejected = withoutIdleBranches(errors).map((error) => {
    const at = place.at(...pathOf(error.instancePath, value));
    return report(error, at, errors);
  });
  // Marked afterwards, since a mark silences later reports at the same place.
  place.source.malformed.push(...rejected.flatMap((at) => (at ? [at.path] : [])));
  return { value: value as T, place };
}

/** `0` is a Go duration, which YAML reads as a number. It is put back as text. */
function acceptZeroDuration(
  { data, parentSchema, instancePath }: ErrorObject,
  root: unknown,
): boolean {
  if (data !== 0 || !(parentSchema as SchemaNode).title?.endsWith('duration')) return false;
  const path = pathOf(instancePath, root);
  const field = path.pop()!;
  return Reflect.set(
    path.reduce((node, step) => Reflect.get(node, step) as object, root as object),
    field,
    '0',
  );
}

function pathOf(pointer: string, root: unknown): (string | number)[] {
  let container = root;
  const escapedSteps = pointer.split('/').slice(1);
  return escapedSteps.map((escaped) => {
    const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    const step = Array.isArray(container) ? Number(key) : key;
    container = (container as Record<string, unknown>)[key];
    return step;
  });
}

/** Where a value may take several forms, keeps the errors of the form that it was meant to have. */
function withoutIdleBranches(errors: ErrorObject[]): ErrorObject[] {
  const unions = errors.filter((error) => error.keyword === 'anyOf');
  const idle = new Set<ErrorObject>();
  for (const union of unions) {
    const inside = errors.filter(
      (error) => error !== union && `${error.instancePath}/`.startsWith(`${union.instancePath}/`),
    );
    const ofWrongType = inside
      .filter((error) => error.keyword === 'type' && error.instancePath === union.instancePath)
      .map((error) => error.parentSchema);
    const otherForms = inside.filter((error) => ofWrongType.includes(error.parentSchema));
    for (const error of otherForms) idle.add(error);
    if (otherForms.length < inside.length) idle.add(union);
  }
  return errors.filter((error) => !idle.has(error));
}

/** Returns the place whose value can no longer be trusted, if any. */
function report(error: ErrorObject, at: Place, all: ErrorObject[]): Place | undefined {
  const params = error.params as Record<string, unknown>;
  const schema = error.parentSchema as SchemaNode;
  const fields = Object.keys(schema.properties ?? {});

  if (error.keyword === 'additionalProperties') {
    const field = String(params.additionalProperty);
    at.at(field).report(`unknown field ${suggest(field, fields)}`, 'key');
    return at.at(field);
  }
  if (error.keyword === 'required') {
    const field = String(params.missingProperty);
    const strays = Object.keys(error.data as object).filter((key) => !fields.includes(key));
    const isMisspelt = strays.some((stray) => suggest(stray, fields).includes(`"${field}"`));
    if (!isMisspelt) at.report(`the field "${field}" is missing`);
    return at.at(field);
  }
  if (error.keyword === 'anyOf') {
    const forms = all.filter(
      (one) => one.keyword === 'type' && one.instancePath === error.instancePath,
    );
    at.report(wrongType(forms.flatMap(typesOf), error.data));
    return at;
  }
  const isAlsoWrongType = all.some(
    (other) =>
      other.keyword === 'type' &&
      other.instancePath === error.instancePath &&
      other.parentSchema === schema,
  );
  if (error.keyword === 'type' || !isAlsoWrongType) describe(error, schema, at);
  return at;
}

function typesOf(error: ErrorObject): string[] {
  return [(error.params as { type: string | string[] }).type].flat();
}

function describe(error: ErrorObject, { title = '' }: SchemaNode, at: Place): void {
  const { keyword, data } = error;
  const parse = PARSERS[title];
  if (parse && (typeof data === 'string' || typeof data === 'number')) {
    const parses = at.attempt(() => parse(String(data))) !== undefined;
    if (parses) at.report('must be text without a sign, such as 0s');
  } else if (keyword === 'type' && title === 'secret source') {
    at.report('a secret is never written inline: use { env: NAME } or { file: PATH }');
  } else if (keyword === 'type') {
    at.report(wrongType(typesOf(error), data));
  } else if (keyword === 'pattern') {
    at.report(`must be ${TEXT_FORMS[title] ?? `of the form ${String(error.schema)}`}`);
  } else if (keyword === 'const' && error.schema === 'auto' && /^\d+$/.test(String(data))) {
    at.report(wrongType(['integer'], data));
  } else if (keyword === 'minimum') {
    at.report(`must be ${String(error.schema)} or more`);
  } else if (keyword === 'exclusiveMinimum') {
    at.report(`must be above ${String(error.schema)}`);
  } else if (keyword === 'maximum') {
    at.report(`is past the limit of ${formatCount(error.schema as number)}`);
  } else if (keyword === 'enum' || keyword === 'const') {
    const allowed = [error.schema].flat().map(String);
    at.report(`"${String(data)}" is not allowed ${suggest(String(data), allowed)}`);
  } else if (keyword === 'minItems') {
    at.report('must not be empty');
  } else {
    at.report(`breaks the schema's rule "${keyword}"`);
  }
}

function wrongType(types: string[], value: unknown): string {
  const wanted = `must be ${[...new Set(types)].map((type) => TYPE_NAMES[type] ?? type).join(' or ')}`;
  if (value === null) return `${wanted}, but is empty`;
  if (Array.isArray(value)) return `${wanted}, but is a list`;
  if (isRecord(value)) {
    const hint = types.includes('string') ? '; put text that starts with "{" in quotes' : '';
    return `${wanted}, but is a map${hint}`;
  }
  if (types.includes('string') && typeof value !== 'string') {
    return `${wanted}, but is an unquoted ${typeof value === 'boolean' ? 'boolean' : 'number'}; put it in quotes`;
  }
  if (types.includes('array')) return `${wanted}; put the value in [brackets]`;
  if (typeof value === 'string' && /^(-?[\d.]+|true|false)$/.test(value)) {
    return `${wanted}, but is text; remove the quotes`;
  }
  return typeof value === 'string' ? `${wanted}, but is text` : wanted;
}
