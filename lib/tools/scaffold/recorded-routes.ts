import { shapeOf, variablesOf } from '../../base/http/path-template';
import type { JsonTree } from '../../base/json/json-tree';
import type { RecordedJob, RecordedPage } from '../../formats/kinds/recording';
import { routeName } from '../../formats/route-pagination';
import { itemsOf } from '../record/lists';
import type { Recording } from '../record/recording';

export type Warn = (message: string) => void;

/** The pages of one run of a job, in order. */
export interface RecordedList {
  /** By the names in the route's `variables`. */
  vars: Record<string, string>;
  pages: { page: RecordedPage; body: JsonTree }[];
  items: JsonTree[];
  /** A later page of the run failed. */
  isCutShort: boolean;
}

/** A parameter that chooses one list of a route, as `?channel=` does. */
export interface Selector {
  name: string;
  /** The name as an identifier. */
  variable: string;
  isInQuery: boolean;
}

/** One method and path. Where several jobs requested it, the first speaks for it. */
export interface RecordedRoute {
  job: RecordedJob;
  /** The names of every job that requested it. */
  jobs: string[];
  method: RecordedPage['method'];
  path: string;
  selectors: Selector[];
  /** Those of the path, then those of the selectors. */
  variables: string[];
  lists: RecordedList[];
}

const isServed = ({ status, file }: RecordedPage): boolean => status < 300 && file !== undefined;

export function recordedRoutesOf(recording: Recording, warn: Warn): RecordedRoute[] {
  const routes = new Map<string, RecordedRoute>();
  for (const job of recording.index.jobs) {
    const route = routeOf(job, recording, warn);
    if (!route) {
      warn(`${job.name} has no recorded answer, so it gets no route`);
      continue;
    }
    if (job.failures)
      warn(`some runs of ${job.name} failed, so its route serves only what arrived`);
    const key = shapeOf(routeName(route));
    const earlier = routes.get(key);
    if (earlier) {
      earlier.jobs.push(job.name);
      warn(`${job.name} requests the same path as ${earlier.job.name}, whose answers are served`);
    } else routes.set(key, route);
  }
  return [...routes.values()];
}

function routeOf(job: RecordedJob, recording: Recording, warn: Warn): RecordedRoute | undefined {
  const pages = recording.index.pages.filter((page) => page.job === job.name);
  const first = pages.find(isServed);
  if (!first) return undefined;

  const { method, path } = first;
  const inPath = variablesOf(path);
  const selectors = Object.keys(job.parent ? first.vars : {})
    .filter((name) => !inPath.includes(name))
    .map((name) => ({
      name,
      variable: name.replace(/^(?=\d)|\W/g, '_'),
      isInQuery: Object.hasOwn(first.query, name),
    }));
  const varsOf = ({ vars }: RecordedPage): RecordedList['vars'] =>
    Object.fromEntries([
      ...inPath.map((name) => [name, vars[name] ?? ''] as const),
      ...selectors.map(({ name, variable }) => [variable, vars[name] ?? ''] as const),
    ]);

  const lists = listsOf(pages, varsOf, job, recording).filter(({ vars }) => {
    const unfit = inPath.find((name) => /^\.{0,2}$/.test(vars[name]!));
    if (unfit) warn(`a run of ${job.name} is left out: its {${unfit}} cannot stand in a path`);
    return !unfit;
  });
  const variables = Object.keys(varsOf(first));
  return lists[0] && { job, jobs: [job.name], method, path, selectors, variables, lists };
}

/** One list for each set of variables. Several targets give the same set, and the first is kept. */
function listsOf(
  pages: RecordedPage[],
  varsOf: (page: RecordedPage) => RecordedList['vars'],
  { itemsField }: RecordedJob,
  recording: Recording,
): RecordedList[] {
  const failedRuns = new Set(pages.filter((page) => !isServed(page)).map(({ run }) => run));
  const lists = new Map<string, RecordedList>();
  for (const page of pages.filter(isServed)) {
    const vars = varsOf(page);
    const key = JSON.stringify(vars);
    const list = lists.get(key) ?? {
      vars,
      pages: [],
      items: [],
      isCutShort: failedRuns.has(page.run),
    };
    if (list.pages[0] && list.pages[0].page.run !== page.run) continue;
    const body = recording.bodyOf(page)!;
    list.pages.push({ page, body });
    for (const item of itemsOf(body, itemsField)) list.items.push(item);
    lists.set(key, list);
  }
  return [...lists.values()];
}
