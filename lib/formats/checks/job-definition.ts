import { isRecord } from '../../base/json/json';
import type { JobDefinition } from '../kinds/job';
import type { ProviderSpec } from '../kinds/provider';
import type { Place } from '../place';
import { checkHeaderNames } from './headers';
import { checkPagination } from './pagination';
import { checkSecretNames } from './provider';

/** `provider/name` and `name` both name a template. */
export function templateNameOf(reference: string): string {
  return reference.slice(reference.indexOf('/') + 1);
}

export function checkJobDefinition(
  definition: JobDefinition,
  place: Place,
  provider: ProviderSpec,
  templateNames: readonly string[],
): void {
  checkPagination(definition.pagination, place.at('pagination'));
  place.check(() => checkRequest(definition, place.at('request')));
  place.check(() => checkSecretNames(definition.request, place.at('request'), provider));
  place.check(() => checkLabelNames(definition, place.at('extract')));

  const { forEach } = definition;
  if (!isRecord(forEach)) return;
  place.at('forEach').needsOneOf(forEach, ['template', 'job']);
  if (typeof forEach.template === 'string') {
    place
      .at('forEach', 'template')
      .refersTo(templateNameOf(forEach.template), 'template', templateNames);
  }
}

function checkRequest({ request }: JobDefinition, place: Place): void {
  const { method = 'GET' } = request;
  if (method === 'POST' && !request.readOnly) {
    place.at('method').report('a job only reads: add readOnly: true if this POST changes nothing');
  } else if (!['GET', 'HEAD', 'POST'].includes(method)) {
    place.at('method').report('a job only reads: use GET, or POST with readOnly: true');
  }
  if (request.body !== undefined && method !== 'POST') {
    place.at('body').report('only a POST has a body', 'key');
  }
  checkHeaderNames(request.headers, place.at('headers'));
  for (const field of ['query', 'headers'] as const) {
    place.at(field).entries(request[field], (value, at) => {
      if (isRecord(value)) at.needsOneOf(value, ['secret', 'expr']);
    });
  }
}

function checkLabelNames({ extract }: JobDefinition, place: Place): void {
  for (const field of ['metrics', 'info', 'post'] as const) {
    place.at(field).each<{ labels?: Record<string, string> }>(extract[field], ({ labels }, at) => {
      checkLabels(labels, at.at('labels'));
    });
  }
}

export function checkLabels(labels: Record<string, string> | undefined, place: Place): void {
  place.entries(labels, (_, at, name) => {
    if (!/^(?!__)[A-Za-z_]\w*$/.test(name)) {
      at.report('a label name is letters, digits and underscores, and starts with a letter', 'key');
    }
  });
}
