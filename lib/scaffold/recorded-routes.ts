import { type JsonTree, treeAt } from '../core/json-tree';
import { shapeOf, variablesOf } from '../core/path-template';
import type { RecordedJob, RecordedPage } from '../documents/kinds/recording';
import { routeName } from '../documents/route-pagination';
import { itemsOf, itemsPathOf } from '../record/lists';
import type { Recording } from '../record/recording';

/** The pages of one run of a job, in order. */
export interface RecordedList {
  vars: Record<string, string>;
  pages: { page: RecordedPage; body: JsonTree }[];
  items: JsonTree[];
}

/** One method and path. Where several jobs requested it, the first speaks for it. */
export interface RecordedRoute {
  job: RecordedJob;
  /** The names of every job that requested it. */
  jobs: string[];
  method: RecordedPage['method'];
  path: string;
  lists: RecordedList[];
}

export function recordedRoutesOf(
  recording: Recording,
  warn: (message: string) => void,
): RecordedRoute[] {
  const routes = new Map<string, RecordedRoute>();
  for (const job of recording.index.jobs) {
    const pages = recording.index.pages.filter(
      (page) => page.job === job.name && page.status < 300 && page.file,
    );
    const lists = listsOf(pages, job, recording).filter((list) => canNameFile(list, job, warn));
    const [first] = pages;
    if (!first || lists.length === 0) {
      warn(`${job.name} has no recorded answer, so it gets no route`);
      continue;
    }
    const key = shapeOf(routeName(first));
    if (routes.has(key)) routes.get(key)!.jobs.push(job.name);
    else routes.set(key, { job, jobs: [job.name], method: first.method, path: first.path, lists });
  }
  return [...routes.values()];
}

/** One list for each set of variables. Several targets give the same set, and the first is kept. */
function listsOf(pages: RecordedPage[], job: RecordedJob, recording: Recording): RecordedList[] {
  const lists = new Map<string, RecordedList>();
  for (const page of pages) {
    const key = JSON.stringify(page.vars);
    const list = lists.get(key) ?? { vars: page.vars, pages: [], items: [] };
    if (list.pages[0] && list.pages[0].page.run !== page.run) continue;
    const body = recording.bodyOf(page)!;
    list.pages.push({ page, body });
    list.items = list.items.concat(itemsOf(body, job.itemsField));
    lists.set(key, list);
  }
  return [...lists.values()];
}

function canNameFile(
  { vars, pages }: RecordedList,
  job: RecordedJob,
  warn: (message: string) => void,
): boolean {
  const isFileName = (value = ''): boolean =>
    /^[^/\\\0]{1,200}$/.test(value) && !/\.\.|^\.$/.test(value);
  const unfit = variablesOf(pages[0]!.page.path).find((name) => !isFileName(vars[name]));
  if (unfit !== undefined)
    warn(`a run of ${job.name} is left out: its {${unfit}} cannot be a file name`);
  return unfit === undefined;
}

export function fixturePathOf({ job, path }: RecordedRoute): string {
  return `${['fixtures', job.name, ...variablesOf(path).map((name) => `{${name}}`)].join('/')}.json`;
}

/** The first page's envelope around the items of every page. */
export function joinedBody(
  { pages, items }: RecordedList,
  itemsField: string | undefined,
): JsonTree {
  const body = pages[0]!.body;
  if (itemsField === undefined) return body;
  if (itemsField === '') return items;

  const copy = (tree: JsonTree | undefined, [key, ...rest]: string[]): JsonTree =>
    key === undefined
      ? items
      : new Map(tree instanceof Map ? tree : []).set(key, copy(treeAt(tree, [key]), rest));
  return copy(body, itemsPathOf(itemsField));
}
