import { mapValues } from '../core/json';
import { formatTree, type JsonTree, parseTree } from '../core/json-tree';
import type { RecordedPage } from '../documents/kinds/recording';
import type { Anonymizer } from './anonymizer/anonymizer';
import { kindOfParameter } from './anonymizer/text-finder';
import type { Spot } from './anonymizer/walk';
import type { Capture } from './capture';

export interface AnonymousPage {
  page: RecordedPage;
  /** Undefined when the index says why there is no file. */
  json: string | undefined;
  /** The last scan found a sensitive value, and the body was not written. */
  isWithheld: boolean;
}

type Pass = (tree: JsonTree, spot: Spot) => JsonTree;

/** Takes every part of a page that holds data through one pass of the anonymizer. */
function passThrough(
  capture: Capture,
  pass: Pass,
  keptVariables: ReadonlySet<string>,
): { page: RecordedPage; body?: JsonTree } {
  const job = capture.job.name;
  const { method = 'GET', path } = capture.job.definition.declared.request;
  const text = (value: string, spot: Omit<Spot, 'job'>): string =>
    pass(value, { job, ...spot }) as string;

  function variable(value: string, name: string): string {
    const ruling = { kind: 'id', reason: 'path variable', isCustom: false } as const;
    return text(value, {
      path: ['(variables)', name],
      ...(keptVariables.has(`${job} ${name}`) ? { isKept: true } : { ruling }),
    });
  }

  function parameter(name: string): [string, string | string[]] {
    const values = capture.query.getAll(name).map((value) => {
      const kind = kindOfParameter(name, value);
      return text(value, {
        path: ['(query)', name],
        ruling: kind && { kind, reason: `${kind} in the query`, isCustom: false },
      });
    });
    return [text(name, { path: ['(query)'] }), values.length === 1 ? values[0]! : values];
  }

  const page: RecordedPage = {
    job,
    run: capture.run,
    method,
    path: anonymousPath(path, job, pass),
    vars: mapValues(capture.vars, variable),
    query: Object.fromEntries([...new Set(capture.query.keys())].map(parameter)),
    status: capture.status,
    // A count may equal an id by chance, and says nothing of it.
    headers: mapValues(capture.headers, (value, name) =>
      text(value, { path: ['(headers)', name], isKept: /^\d+$/.test(value) }),
    ),
  };
  if (capture.requestBody !== undefined) {
    const body = pass(capture.requestBody, { job, path: ['(request)'] });
    page.body = typeof body === 'string' ? body : formatTree(body);
  }
  return {
    page,
    body: capture.body === undefined ? undefined : pass(capture.body, { job, path: [] }),
  };
}

/** A path may have an id or a name written into it. Its variables and its short words stay. */
export function anonymousPath(path: string, job: string, pass: Pass): string {
  const segments = path.split('/').map((segment) => {
    if (segment === '' || segment.includes('{')) return segment;
    const kind = /^\d{3,}$/.test(segment) ? 'id' : kindOfParameter('', segment);
    return pass(segment, {
      job,
      path: ['(path)'],
      ruling: kind && { kind, reason: `${kind} in the path`, isCustom: false },
    }) as string;
  });
  return segments.join('/');
}

export function anonymizePages(
  captures: readonly Capture[],
  anonymizer: Anonymizer,
  keptVariables: ReadonlySet<string>,
): AnonymousPage[] {
  const learn: Pass = (tree, spot) => (anonymizer.learn(tree, spot), tree);
  for (const capture of captures) passThrough(capture, learn, keptVariables);

  const pageCounts = new Map<string, number>();
  return captures.map((capture) => {
    const { page, body } = passThrough(
      capture,
      (tree, spot) => anonymizer.rewrite(tree, spot),
      keptVariables,
    );
    if (body === undefined)
      return { page: { ...page, skipped: capture.skipped }, json: undefined, isWithheld: false };

    const json = `${formatTree(body, '  ')}\n`;
    if (anonymizer.leaks(parseTree(json), { job: page.job, path: [] })) {
      const skipped = 'the body was withheld: a sensitive value was still in it after anonymizing';
      return { page: { ...page, skipped }, json: undefined, isWithheld: true };
    }
    const number = (pageCounts.get(page.job) ?? 0) + 1;
    pageCounts.set(page.job, number);
    return { page: { ...page, file: `${page.job}/${number}.json` }, json, isWithheld: false };
  });
}
