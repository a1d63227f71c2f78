import { TapyrSimError } from '../../base/errors';
import { mapValues } from '../../base/json/json';
import type { Endpoint } from '../../engine/budget/selection';
import type { Bindings } from '../expressions/expression';
import { celMap } from '../expressions/values';
import { type OutboundRequest, type ReplayResponse, textOf } from '../replay/response';
import { bindingsOf, type Instance, responseForCel } from './bindings';
import type { CompiledMetric } from './config/compile';
import type { Connection } from './connection';
import { PageWalk } from './page-walk';
import { firstRequestOf, pathVariablesOf, scalarText } from './requests';
import { isTrue, type Sample, sampleOf } from './samples';

/** What one run of an instance brought. */
export interface Harvest {
  samples: Sample[];
  /** The inventory's fields, by key. */
  inventory: Map<string, Map<string, unknown>>;
}

/** An answer as it arrived, before anything is made of it. */
export interface RawPage {
  instance: Instance;
  request: OutboundRequest;
  response: ReplayResponse;
}

export interface InstanceServices {
  connection: Connection;
  endpoint: Endpoint;
  /** The time that expressions see. */
  now: () => number;
  onPage: ((page: RawPage) => void) | undefined;
  /** Recording needs only the inventory, and must not stop at a metric that does not map. */
  mapsMetrics: boolean;
}

/** Fetches every page and maps it into `harvest`, which keeps what there was if a later page fails. */
export async function runInstance(
  instance: Instance,
  services: InstanceServices,
  harvest: Harvest,
): Promise<void> {
  const { job, target } = instance;
  const { definition } = job;
  const { connection, endpoint } = services;
  const { idempotent = endpoint.method !== 'POST', timeout } = definition.declared.request;
  const errand = {
    endpoint,
    target,
    timeout,
    isIdempotent: idempotent,
    vars: { ...pathVariablesOf(instance), ...instance.vars },
  };
  const base = bindingsOf(instance, services.now());
  const labels = { ...target.labels, ...job.labels };

  function collect(metrics: CompiledMetric[], bindings: Bindings): void {
    if (job.isImplicit || !services.mapsMetrics) return;
    for (const metric of metrics) {
      const sample = sampleOf(metric, bindings, labels);
      if (sample) harvest.samples.push(sample);
    }
  }

  const responses: unknown[] = [];
  const walk = new PageWalk(firstRequestOf(instance, base), definition.pagination);
  for (let request: OutboundRequest | undefined = walk.first; request;) {
    const { response, url } = await connection.send({ ...errand, request });
    services.onPage?.({ instance, request, response });
    const page = { ...base, response: readAnswer(response) };
    if (definition.post.length > 0) responses.push(page.response);

    const found = definition.items ? definition.items(page) : page.response.get('body');
    const items: unknown[] = Array.isArray(found) ? found : [found ?? []].flat();
    // One object for all of the page's items, since a copy for each costs as much as its mapping.
    const bindings: Bindings = { ...page, item: null };
    for (const item of items) {
      bindings.item = item;
      if (definition.filter && !isTrue(definition.filter(bindings), 'extract.filter')) continue;
      collect(definition.metrics, bindings);
      if (!definition.inventory) continue;
      const fields = mapValues(definition.inventory.fields, (field) => field(bindings) ?? null);
      harvest.inventory.set(
        scalarText(definition.inventory.key(bindings), 'the inventory key'),
        celMap(fields),
      );
    }
    request = walk.after({ response, url, bindings: page, itemCount: items.length });
  }
  collect(definition.post, { ...base, responses, response: responses.at(-1) });
}

function readAnswer(response: ReplayResponse): Map<string, unknown> {
  const { status, error, truncated, size, headers } = response;
  if (error !== undefined) throw new TapyrSimError(error);
  if (status >= 300) throw new TapyrSimError(`the answer was ${status}`);
  if (truncated)
    throw new TapyrSimError(
      `the answer is longer than the body cap of ${size} bytes; ask for smaller pages`,
    );
  return responseForCel(status, headers, textOf(response));
}
